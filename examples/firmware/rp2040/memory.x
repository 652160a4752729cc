/* The boot ROM runs the first 256 bytes of flash, which set up execution from the rest. */
MEMORY {
    BOOT2 : ORIGIN = 0x10000000, LENGTH = 256
    FLASH : ORIGIN = 0x10000100, LENGTH = 2048K - 256
    RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}

SECTIONS {
    .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)); } > BOOT2
} INSERT BEFORE .text;

/* To keep within 128 KiB of RAM, two parts of the library stay in flash: what runs once a frame, and
   the packets of rays that find a mesh's shadows, which no demo has. With RAM to spare, delete this. */
SECTIONS {
    .seldom : ALIGN(4) {
        *(.text._*prepare* .text._*frame*blockers* .text._*changes* .text._*reach*)
        *(.text._*motion* .text._*packet* .text._*volumes*)
        . = ALIGN(4);
    } > FLASH
} INSERT AFTER .text;

INCLUDE code-in-ram.x
