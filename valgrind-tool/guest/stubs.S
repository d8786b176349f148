// A stub for each request. The tool takes the arguments from their registers, and as a rule also does the return.
#include "guest/requests.h"

        .set number, FIRST_REQUEST

        .macro stub name
        .globl \name
        .type \name, @function
\name:
        .cfi_startproc
        mov %rcx, %r10
        mov $number, %eax
        syscall
        ret
        .cfi_endproc
        .size \name, . - \name
        .set number, number + 1
        .endm

        .text
#define REQUEST(name) stub name
#include "guest/requests.def"

        .section .note.GNU-stack, "", @progbits
