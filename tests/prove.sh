# shellcheck shell=bash disable=SC2154
# "./dev prove": the checks that are too long for CI. dev reads this file, and lends it its variables and
# functions. A part that needs a build of its own makes it in build-<preset>, from the preset of that name.

parts=(compilers aarch64 old-cpu newest mingw asan tsan fuzz effects)
clang_packages=(clang-22 libclang-rt-22-dev llvm-22)
# Instrumented code is inlined less, and is not meant for other CPUs.
sanitized=(--exclude-regex shares_no_code)

list_parts() {
    cat <<'END'
compilers  The golden hashes with GCC and Clang, in debug and release; Clang also builds everything
aarch64    The tests that need no OpenGL, golden hashes too, with NEON under qemu-user
old-cpu    The x86-64 program on emulated CPUs without AVX, and without AVX-512
newest     The tests with the newest xsimd, GLM, GLFW and ImGui, which micromamba installs
mingw      The libraries as Windows DLLs, and a C program linked to them
asan       The tests under AddressSanitizer and UndefinedBehaviorSanitizer
tsan       The tests that need no OpenGL under ThreadSanitizer
fuzz       Each fuzzer for MOTE_FUZZ_SECONDS (default: 120)
effects    The properties of generated effects on both back ends, with MOTE_CASE_FACTOR (default: 40) times the cases
END
}

# build_preset PRESET TARGET [OPTION...]
build_preset() {
    cmake -S "$root" --preset "$1" "${@:3}"
    cmake --build "$root/build-$1" --parallel "$jobs" --target "$2"
}

# test_preset PRESET [CTEST ARGUMENT...]
test_preset() {
    run_tests "$root/build-$1" --label-exclude packaging "${@:2}"
}

# Unpacks Debian's AArch64 libraries into build-sysroot, leaving the system's own packages alone.
# MinGW takes only headers from there.
make_sysroot() {
    local sysroot=$root/build-sysroot package
    [[ ! -f $sysroot/complete ]] || return 0
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$sysroot/apt"
        -o Dir::State::Lists="$sysroot/apt/lists" -o Dir::State::Status=/dev/null)
    mkdir -p "$sysroot/apt/lists/partial"
    "${apt[@]}" update
    (cd "$sysroot/apt" && "${apt[@]}" download "${library_packages[@]}" "${test_libraries[@]}" \
        libjpeg62-turbo{,-dev} libpng16-16 libutf8proc2 zlib1g{,-dev})
    for package in "$sysroot"/apt/*.deb; do dpkg-deb --extract "$package" "$sysroot"; done
    touch "$sysroot/complete"
}

prove_compilers() {
    install_packages "${clang_packages[@]}"
    build_preset clang all
    test_preset clang
    local preset
    for preset in debug clang-debug; do
        build_preset "$preset" determinism_tests
        test_preset "$preset" --tests-regex '^determinism$'
    done
}

prove_aarch64() {
    install_packages g++-aarch64-linux-gnu qemu-user
    make_sysroot
    build_preset aarch64 all
    test_preset aarch64
}

prove_old-cpu() {
    install_packages qemu-user
    set_up
    compile mote
    local cpu_and_isa effect native
    for cpu_and_isa in qemu64:sse2 Nehalem:sse2 max,-xsave:sse2 max:avx2; do
        local emulated=(qemu-x86_64 -cpu "${cpu_and_isa%:*}" "$build/bin/mote")
        "${emulated[@]}" info | grep "default: ${cpu_and_isa#*:}"
        cmp <("${emulated[@]}" random --count 1000) <("$build/bin/mote" random --count 1000)
        for effect in "$root"/demos/effects/*.toml; do
            local dump=(dump "$effect" --time 2 --dt 0.5 --hash)
            native=$("$build/bin/mote" "${dump[@]}")
            diff -u --label "$effect, emulated" <("${emulated[@]}" "${dump[@]}") - <<<"$native"
        done
    done
}

prove_newest() {
    local prefix=$root/build-newest/libraries
    [[ -d $prefix ]] || micromamba create -y -q -p "$prefix" -c conda-forge xsimd glm glfw imgui libvulkan-headers \
        fmt tbb-devel nlohmann_json cli11 gtest gmock
    micromamba list -p "$prefix" | grep -E '^ *(xsimd|glm|glfw|imgui) '
    build_preset newest all
    test_preset newest
}

prove_mingw() {
    install_packages g++-mingw-w64-x86-64-posix
    make_sysroot
    # Debian has no Windows builds of these.
    local prefix=$root/build-mingw/libraries
    [[ -d $prefix ]] || micromamba create -y -q -p "$prefix" -c conda-forge --platform win-64 --no-deps \
        libjpeg-turbo libpng libutf8proc zlib
    local include=$prefix/Library/include lib=$prefix/Library/lib
    build_preset mingw all -DJPEG_INCLUDE_DIR="$include" -DJPEG_LIBRARY="$lib/jpeg.lib" \
        -DPNG_PNG_INCLUDE_DIR="$include" -DPNG_LIBRARY="$lib/libpng16.lib" \
        -DZLIB_INCLUDE_DIR="$include" -DZLIB_LIBRARY="$lib/zlib.lib" \
        -DMOTE_UTF8PROC_INCLUDE_DIR="$include" -DMOTE_UTF8PROC_LIBRARY="$lib/utf8proc.lib"
    x86_64-w64-mingw32-gcc-posix -std=c99 -I "$root/engine/include" "$root/tests/packaging/dice.c" \
        -L "$root/build-mingw/engine" -lmote_random -o "$root/build-mingw/bin/dice.exe"
}

prove_asan() {
    install_packages "${clang_packages[@]}"
    build_preset asan all
    # Mesa leaves allocations behind when it is unloaded. Mote is linked in, so it is never an unknown module.
    echo 'leak:<unknown module>' >"$root/build-asan/leaks.txt"
    # The sanitizer's own address space does not fit under a memory cap.
    LSAN_OPTIONS="suppressions='$root/build-asan/leaks.txt':print_suppressions=0" GTEST_FILTER='-*MemoryCap*' \
        test_preset asan "${sanitized[@]}"
}

prove_tsan() {
    install_packages "${clang_packages[@]}"
    build_preset tsan all
    test_preset tsan "${sanitized[@]}"
}

prove_fuzz() {
    install_packages "${clang_packages[@]}"
    local folder=$root/build-fuzz
    build_preset fuzz effect_fuzzer
    build_preset fuzz asset_fuzzer
    build_preset fuzz seed_fuzzer
    mkdir -p "$folder"/corpus/{asset,effect,seed}
    cp "$root"/docs/images/*.{jpg,png} "$folder/corpus/asset"
    printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 -1/1/1\n' >"$folder/corpus/asset/triangle.obj"
    cp "$root"/{demos/effects,tests/effect}/*.toml "$folder/corpus/effect"
    local options=(-max_total_time="${MOTE_FUZZ_SECONDS:-120}" -timeout=20 -malloc_limit_mb=1024
        -artifact_prefix="$folder/" -verbosity=0 -print_final_stats=1)
    "$folder/bin/effect_fuzzer" "${options[@]}" "$folder/corpus/effect"
    "$folder/bin/asset_fuzzer" "${options[@]}" "$folder/corpus/asset" -max_len=20000
    "$folder/bin/seed_fuzzer" "${options[@]}" "$folder/corpus/seed" -dict="$root/tests/fuzz/seed.dict"
}

# Unlike "./dev test", each run takes a new seed. RapidCheck prints it, and RC_PARAMS=seed=N repeats it.
prove_effects() {
    set_up tests
    compile simulation_tests
    MOTE_CASE_FACTOR=${MOTE_CASE_FACTOR:-40} "$build/bin/simulation_tests" \
        --gtest_filter='Promise.*:*.NoValidEffectMakesANan/*:*.Generated*'
}

prove() {
    [[ $# -gt 0 ]] || set -- "${parts[@]}"
    local part
    for part in "$@"; do
        if [[ " ${parts[*]} " != *" $part "* ]]; then
            list_parts
            [[ $part == list ]] && exit 0 || exit 2
        fi
    done
    install_packages "${program_packages[@]}" "${test_packages[@]}"
    for part in "$@"; do
        "prove_$part"
        echo "Proved: $part"
    done
}
