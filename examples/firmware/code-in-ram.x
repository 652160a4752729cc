/* Both cores read flash through one 16 KiB cache, which the tracer overflows. So the library is
   copied to RAM at start-up, along with the static variables. The patterns are plain words, which
   the legacy and the v0 manglings both spell out. */

/* To keep within 128 KiB of RAM, two parts stay in flash and have the cache to themselves: what
   runs once a frame, and the tracing of single rays, which mirrors and glass need. */
SECTIONS {
    .seldom : ALIGN(4) {
        *(.text._*prepare* .text._*changes* .text._*reach* .text._*motion* .text._*advance*)
        *(.text._*integrator* .text._*search* .text._*hit* .text._*packets* .text._*graze*)
        . = ALIGN(4);
    } > FLASH
} INSERT AFTER .text;

SECTIONS {
    .code_in_ram : ALIGN(4) {
        *(.text._*embedded_raytracer* .text._*compiler_builtins* .text.__aeabi*)
        . = ALIGN(4);
    } > RAM AT > FLASH
} INSERT AFTER .data;
