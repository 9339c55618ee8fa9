#include <unistd.h>

#include "output.hpp"
#include "program/shell.hpp"

namespace mote::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Output = Shell;

/// Any command that writes a file of more than a kilobyte.
const std::string plot = "mote random --histogram ";

TEST_F(Output, AClosedPipeEndsQuietly) {
    for (const std::string command : {"mote dump fountain --time 2", "mote random --format raw"}) {
        const Outcome outcome = run(command + " | head -c 7");
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.out.size(), 7U);
        EXPECT_EQ(outcome.err, "");
    }
}

TEST_F(Output, AClosedPipeDoesNotHideAMistake) {
    write("bad.toml", "broken");
    EXPECT_EQ(run("exec > >(true); wait $!; mote check fountain bad.toml").status, 1);
}

TEST_F(Output, AFullDiskOnStdoutIsAFailure) {
    if (!fs::exists("/dev/full")) GTEST_SKIP();
    for (const std::string command : {"mote dump fountain --time 2", "mote check fountain", "mote --help"}) {
        const Outcome outcome = run(command + " > /dev/full");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("No space left"));
    }
}

TEST_F(Output, AWriteThatFailsHalfWayLeavesWhatWasThere) {
    write("old.png", "precious");
    for (const std::string name : {"old.png", "new.png"}) {
        const Outcome outcome = run(("ulimit -f 1; " + plot).append(name));
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(name + ": File too large"));
    }
    EXPECT_THAT(files(), ElementsAre("old.png"));
    EXPECT_EQ(read("old.png"), "precious");
}

TEST_F(Output, AnInterruptionInTheMiddleOfAWriteLeavesOnlyWholeFiles) {
    write("e.toml", "[[emitter]]");
    // The program is frozen again and again, until that catches it with a draft on the disk.
    const Outcome outcome = run(R"(
        mote render e.toml -o f.png --size 4x4 --frames 20000 &
        while kill -STOP $!; do
            until [[ $(cat /proc/$!/task/*/stat) != *") "[RSD]* ]]; do :; done
            [[ -e .mote-$!.tmp ]] && break
            kill -CONT $!
            sleep 0.002
        done
        kill -TERM $!; kill -CONT $!; wait $!)");
    EXPECT_EQ(outcome.status, 128 + SIGTERM);
    EXPECT_THAT(files(), testing::Not(testing::Contains(testing::EndsWith(".tmp"))));
    EXPECT_THAT(read(*files().rbegin()), testing::EndsWith("IEND\xAE\x42\x60\x82"));
}

TEST_F(Output, APictureNeedsTheNameOfAPng) {
    for (const std::string& command : {plot, std::string("mote render fountain -o ")}) {
        for (const char* name : {"a.jpg", "a", "-", "''", ".", "new/"}) {
            const Outcome outcome = run(command + name);
            EXPECT_EQ(outcome.status, 2) << command << name;
            EXPECT_THAT(outcome.err, testing::ContainsRegex("should end in .png|is a folder"));
        }
    }
    EXPECT_THAT(files(), IsEmpty());
    EXPECT_EQ(run(plot + "A.PNG").status, 0);
}

TEST_F(Output, AnUnwritablePathIsNamed) {
    const Outcome outcome = run(plot + "no/such/folder.png");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no/such/folder.png: No such file"));
    EXPECT_FALSE(program::write_file(folder, "a folder"));
    EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Output, AReadOnlyFileIsRefused) {
    if (geteuid() == 0) GTEST_SKIP() << "root may write anything";
    write("locked", "precious");
    fs::permissions(folder / "locked", fs::perms::owner_read);
    EXPECT_FALSE(program::write_file(folder / "locked", "new"));
    EXPECT_EQ(read("locked"), "precious");
}

TEST_F(Output, AReplacedFileKeepsItsLinkAndPermissions) {
    write("real", "old");
    fs::permissions(folder / "real", fs::perms::owner_all);
    fs::create_symlink("real", folder / "link");
    ASSERT_TRUE(program::write_file(folder / "link", "new"));
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(read("real"), "new");
    EXPECT_EQ(fs::status(folder / "real").permissions(), fs::perms::owner_all);

    fs::create_symlink("loop", folder / "loop");
    EXPECT_FALSE(program::write_file(folder / "loop", "new"));
}

TEST_F(Output, AFileCanBeAPipe) {
    EXPECT_THAT(run(plot + "/dev/stdout | file -").out, HasSubstr("PNG image data"));
}

}  // namespace
}  // namespace mote::test
