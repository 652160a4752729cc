#!/usr/bin/env bash
# Bakes each scene file in this folder into the Rust file of the same name.
set -euo pipefail
cd "$(dirname "$0")"
for scene in *.toml; do
  cargo run --quiet --manifest-path ../../../host-tests/Cargo.toml -- bake "$scene" -o "${scene%.toml}.rs"
done
