#include "api/page.hpp"

// The compiler does not list these files as dependencies, so the Makefile does.
asm(R"(
    .pushsection .rodata
    .globl adit_status_page
adit_status_page:
    .incbin "src/api/page/page.html"
    .ascii "<script>\n"
    .incbin "src/api/page/page.js"
    .asciz "</script>\n"
    .popsection
)");
