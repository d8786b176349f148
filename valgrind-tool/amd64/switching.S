// Gives the processor to the copy of a loop, with the guest's registers, and takes it back. Valgrind blocks all signals
// but those of faults, so nothing else uses the stack pointer meanwhile.
//
//   void switching_to_NAME(const void *code, ULong general[16], void *vectors);
//
// The code ends with a jump through switching_back.

        .macro each_general instruction
        .set at, 8
        .irp name, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        \instruction %\name, at(%rax)
        .set at, at + 8
        .endr
        .endm

        .macro load register, place
        mov \place, \register
        .endm

        .macro switching name, move, vector, leave
        .globl switching_to_\name
        .type switching_to_\name, @function
switching_to_\name:
        .irp saved, rbx, rbp, r12, r13, r14, r15, rdx
        push %\saved
        .endr
        mov %rsp, tools_sp(%rip)
        mov %rdi, code(%rip)
        mov %rsi, general(%rip)
        lea 1f(%rip), %rax
        mov %rax, switching_back(%rip)
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \move 32 * \number(%rdx), %\vector\number
        .endr
        mov %rsi, %rax
        each_general load
        mov (%rax), %rax
        jmp *code(%rip)

1:      mov %rax, guests_rax(%rip)
        mov general(%rip), %rax
        each_general mov
        mov guests_rax(%rip), %rcx
        mov %rcx, (%rax)
        mov tools_sp(%rip), %rsp
        .irp saved, rdx, r15, r14, r13, r12, rbp, rbx
        pop %\saved
        .endr
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        \move %\vector\number, 32 * \number(%rdx)
        .endr
        \leave
        ret
        .size switching_to_\name, . - switching_to_\name
        .endm

        .text
        switching sse, movups, xmm
        switching avx, vmovups, ymm, vzeroupper

        .bss
        .balign 8
        .globl switching_back
        .irp word, switching_back, code, general, tools_sp, guests_rax
\word:  .zero 8
        .endr

        .section .note.GNU-stack, "", @progbits
