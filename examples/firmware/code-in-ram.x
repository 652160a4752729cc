/* Both cores read flash through one 16 KiB cache, which the tracer overflows. So the library is
   copied to RAM at start-up, along with the static variables. The legacy and the v0 manglings both
   spell out the names of crates and modules, but the legacy one files closures under `FnOnce`. */
SECTIONS {
    .code_in_ram : ALIGN(4) {
        *(.text._*embedded_raytracer* .text._*FnOnce* .text._*compiler_builtins*mem* .text.__aeabi*)
        . = ALIGN(4);
    } > RAM AT > FLASH
} INSERT AFTER .data;
