// The few functions of Valgrind's core that its public headers leave out. They are alike from version 3.19 to 3.27.
#ifndef AISLINN_TOOL_CORE_H
#define AISLINN_TOOL_CORE_H

#include <pub_tool_basics.h>

#include <pub_tool_options.h>

SysRes VG_(do_syscall)(UWord number, UWord a, UWord b, UWord c, UWord d, UWord e, UWord f, UWord g, UWord h);
Bool VG_(extend_stack)(ThreadId thread, Addr address);
Bool VG_(am_notify_client_mmap)(Addr start, SizeT size, UInt protection, UInt flags, Int file, Off64T offset);

// Moves the registers to those of the caller, if the code has unwinding tables. It reads no memory outside the limits.
struct unwound {
  Addr pc, sp, fp;
};

Bool VG_(use_CF_info)(struct unwound *frame, Addr lowest, Addr highest);

// VEX's own copy of VG_(clo_vex_control), which it reads for each translation.
extern VexControl vex_control;

// Carries out the guest's mmap, and reads the unwinding tables of what it maps.
SysRes vgModuleLocal_generic_PRE_sys_mmap(ThreadId thread, UWord start, UWord size, UWord protection, UWord flags,
                                          UWord file, Off64T offset);

#endif
