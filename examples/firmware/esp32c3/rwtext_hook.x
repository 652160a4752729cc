/* esp-hal's linker script includes this among the code that runs from RAM. The tracer is larger than
   the 16 KiB flash cache. Both of Rust's manglings spell out the names of crates, but the
   legacy one files closures under `FnOnce`. */
*(.text._*embedded_raytracer* .text._*FnOnce* .text._*compiler_builtins*)
