#!/usr/bin/env bash
# outside.sh STAGE BUILD: uses the Mote in the folder BUILD as an outside project would.
set -euxo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
examples=$root/demos/examples
build=$2
work=$build/outside
prefix="$work/moved prefix"
shared_prefix=$work/shared-prefix
warnings="-Wall -Wextra -Wpedantic -Werror -Wno-missing-field-initializers"
mkdir -p "$work"
cd "$work"

# configure SOURCE FOLDER [OPTION...]
configure() {
    cmake -S "$1" -B "$2" -G Ninja -DCMAKE_C_FLAGS="$warnings" -DCMAKE_CXX_FLAGS="$warnings" "${@:3}"
}

# against PREFIX SOURCE FOLDER
against() {
    configure "$2" "$3" -DCMAKE_PREFIX_PATH="$1"
    cmake --build "$3"
}

# Fails if its input has a line that matches.
lacks() {
    if grep -E "$1"; then return 1; fi
}

# The program must need nothing of the checkout or the build, by path or at run time.
check_program() {
    lacks "$root/(demos|shaders)" < <(strings "$1")
    lacks "$build" < <(readelf -d "$1")
    (cd / && "$1" render fountain --size 64x64 -o "$work/$2.png")
    file "$2.png" | grep '64 x 64'
}

# The fountain has 30,000 births a second, and they live for 2.1 s on average.
check_headless() {
    "$1" | tail -n 1 | grep -E '^6[23][0-9]{3} particles'
    lacks 'libE?GL|libOpenGL' < <(ldd "$1")
}

# No library may define a name that the host's own copy of a dependency would.
check_clash() {
    nm --extern-only --defined-only --demangle "$1"/lib*/libmote_* >"$2.symbols"
    grep -q mote_draw "$2.symbols"
    lacks '^[0-9a-f]+ . (glad|GLAD|_*glew|stb|ImGui|tinyobj::|toml::|fmt::|[e]?gl[A-Z])' <"$2.symbols"
    against "$1" "$here/clash" "$2"
    xvfb-run -a "$2/clash"
}

case $1 in
install)
    rm -rf first-prefix "$prefix"
    cmake --install "$build" --prefix "$work/first-prefix"
    mv first-prefix "$prefix"
    check_program "$prefix/bin/mote" installed
    lacks "$root" < <(cat "$prefix"/lib*/cmake/mote/* "$prefix"/lib*/pkgconfig/*)
    ;;
find_package)
    against "$prefix" "$examples/headless" headless
    check_headless headless/headless
    for setting in GLM_FORCE_QUAT_DATA_WXYZ GLM_FORCE_DEFAULT_ALIGNED_GENTYPES; do
        grep "cannot be used with $setting" < <("$CXX" -std=c++20 -fsyntax-only -D$setting -DGLM_FORCE_INTRINSICS \
            -I "$prefix/include" -x c++ - <<<'#include <mote/instance_data.hpp>' 2>&1 | grep 'static.assert.*failed')
    done
    against "$prefix" "$examples/sdl_game" sdl_game
    xvfb-run -a sdl_game/sdl_game 20
    against "$prefix" "$examples/adventure" adventure
    cmp <(adventure/adventure) <("$build/bin/adventure")
    ;;
pkg_config)
    # pkg-config escapes spaces for a shell, and `read` without -r takes them so.
    PKG_CONFIG_PATH=$(echo "$prefix"/lib*/pkgconfig)
    export PKG_CONFIG_PATH
    # shellcheck disable=SC2162
    read -a flags < <(pkg-config --cflags --libs mote-random)
    "$CC" -std=c99 -pedantic-errors "$here/dice.c" "${flags[@]}" -o dice
    [[ $(./dice) == "1144304738 1416247" ]]
    # shellcheck disable=SC2162
    read -a flags < <(pkg-config --cflags --libs mote sdl2 gl)
    "$CC" -std=c99 -DEFFECTS="\"$examples/sdl_game\"" "$examples/sdl_game/main.c" "${flags[@]}" -o sdl_game_by_hand
    xvfb-run -a ./sdl_game_by_hand 2
    ;;
deb)
    rm -rf deb
    cpack --config "$build/CPackConfig.cmake" -B deb
    dpkg-deb --field deb/mote_*.deb Depends | grep libglm-dev | grep libglfw3
    dpkg-deb --extract deb/mote_*.deb deb/root
    check_program "$work/deb/root/usr/bin/mote" packed
    against "$work/deb/root/usr" "$examples/headless" deb/headless
    check_headless deb/headless/headless
    ;;
subproject)
    configure "$here/subproject" subproject -DMOTE_DIR="$root"
    cmake --build subproject --target readme
    lacks 'ffp-contract|fast-math|-Wshadow|-mavx|engine/src|xsimd|-DMOTE|-DFMT' \
        < <(grep -E '"command".*readme\.cpp' subproject/compile_commands.json)
    lacks "$root/(demos|bench|tests)/" <subproject/compile_commands.json
    rm -rf subproject/prefix
    cmake --install subproject --prefix subproject/prefix
    [[ ! -e subproject/prefix ]]
    ;;
fetch_content)
    # A repository of the tree as it is now, with whatever has not been committed yet.
    git init --quiet --bare snapshot.git
    snapshot=(git -C "$root" --git-dir "$work/snapshot.git" --work-tree "$root" -c user.name=test -c user.email=)
    "${snapshot[@]}" add --all CMakeLists.txt CHANGELOG.md LICENSE cmake docs engine shaders
    "${snapshot[@]}" commit --quiet --allow-empty --no-gpg-sign --message Snapshot
    configure "$examples/glfw_scene" glfw_scene -DMOTE_URL="file://$work/snapshot.git" \
        -DMOTE_TAG="$("${snapshot[@]}" rev-parse HEAD)" -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER \
        -DBUILD_SHARED_LIBS=ON -DMOTE_INSTALL=ON -DCMAKE_CXX_VISIBILITY_PRESET=hidden
    cmake --build glfw_scene
    xvfb-run -a glfw_scene/glfw_scene 5
    rm -rf "$shared_prefix"
    cmake --install glfw_scene --prefix "$shared_prefix"
    ;;
clash_static) check_clash "$prefix" clash_static ;;
clash_shared)
    check_clash "$shared_prefix" clash_shared
    # Every C function is a symbol, and nothing is exported from the libraries' inner namespaces.
    nm --dynamic --defined-only --demangle --just-symbols "$shared_prefix"/lib*/libmote_*.so | sort -u >exported
    lacks . < <(grep -ohP '^MOTE_API[^(]*\b\Kmote_\w+(?=\()|^static inline.*' "$root"/engine/include/mote/c/*.h |
        sort -u | comm -23 - exported)
    lacks '^mote::(cpu|gpu|gl|kernels|lanes|order|plan|render|world)::' <exported
    lacks . < <(grep -vE '^mote_|mote::' exported)
    ldd clash_shared/clash | grep "$shared_prefix/.*libmote_gl.so"
    ;;
*) exit 2 ;;
esac
