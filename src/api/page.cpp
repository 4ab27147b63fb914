#include "api/page.hpp"

// The compiler does not list these files as dependencies, so the Makefile does.
asm(R"(
    .pushsection .rodata
    .globl adit_status_page
adit_status_page:
    .incbin "src/api/page/head.html"
    .ascii "<style>\n"
    .incbin "src/api/page/page.css"
    .ascii "</style>\n"
    .incbin "src/api/page/body.html"
    .ascii "<script>\n'use strict';\n"
    .incbin "src/api/page/dom.js"
    .incbin "src/api/page/text.js"
    .incbin "src/api/page/problems.js"
    .incbin "src/api/page/overview.js"
    .incbin "src/api/page/readings.js"
    .incbin "src/api/page/charts.js"
    .incbin "src/api/page/incidents.js"
    .incbin "src/api/page/page.js"
    .asciz "</script>\n"
    .popsection
)");
