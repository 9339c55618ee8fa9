#include "viewer/document.hpp"

#include "effect/loading.hpp"
#include "program/shell.hpp"

namespace mote::viewer {
namespace {

using testing::HasSubstr;

class OpenDocument : public test::Shell {
protected:
    Document open(const std::string& text) const {
        write("a.toml", text);
        return must(Document::open(path.string()));
    }

    void set_rate(double rate) {
        document.draft().emitters[0].rate = rate;
        document.apply();
    }

    double playing_rate() const { return document.effect().spec().emitters[0].rate; }

    void change_on_disk(const std::string& text) {
        write("a.toml", text);
        document.poll();
        document.poll();
    }

    const std::filesystem::path path = folder / "a.toml";
    Document document = open("[[emitter]]\nrate = 1 # One.\n");
};

TEST_F(OpenDocument, OpensWithAMissingTextureSoThatItsPathCanBeMended) {
    document = open("[[emitter]]\nrate = 3\ntexture = 'gone.tga'\n");
    EXPECT_EQ(playing_rate(), 3);
    ASSERT_EQ(document.mistakes().size(), 1U);
    EXPECT_EQ(document.draft().emitters[0].texture.name, "gone.tga");
    write("here.tga", tga(1, 1, "bgra"));
    document.draft().emitters[0].texture.name = "here.tga";
    document.apply();
    EXPECT_TRUE(document.mistakes().empty());
}

TEST_F(OpenDocument, UndoesAWholeDragAtOnce) {
    set_rate(2);
    set_rate(3);
    document.commit();
    set_rate(4);
    document.undo();
    EXPECT_EQ(playing_rate(), 3);
    document.undo();
    EXPECT_EQ(playing_rate(), 1);
    EXPECT_FALSE(document.can_undo() || document.has_unsaved_edits());
    document.redo();
    EXPECT_EQ(playing_rate(), 3);
    set_rate(5);
    document.commit();
    EXPECT_FALSE(document.can_redo());
}

TEST_F(OpenDocument, PlaysTheLastGoodEditAndSavesNoBadOne) {
    set_rate(2);
    set_rate(-1);
    EXPECT_EQ(playing_rate(), 2);
    EXPECT_EQ(document.mistakes().at(0).path, "emitter[0].rate");
    EXPECT_THAT(message(document.save(path)), HasSubstr("rate"));
    EXPECT_EQ(read("a.toml"), "[[emitter]]\nrate = 1 # One.\n");
    EXPECT_EQ(must(document.rescue()), folder / "a.unsaved-1.toml");
    EXPECT_EQ(must(document.rescue()), folder / "a.unsaved-2.toml");
    EXPECT_EQ(read("a.unsaved-2.toml"), "[[emitter]]\nrate = -1 # One.\n");
}

TEST_F(OpenDocument, RemembersAValueWhileItDoesNothing) {
    Emitter& emitter = document.draft().emitters[0];
    emitter.wind.x = 3;
    document.apply();
    EXPECT_TRUE(document.mistakes().empty());
    EXPECT_FALSE(document.has_unsaved_edits());
    emitter.drag = 1;
    document.apply();
    EXPECT_EQ(document.effect().spec().emitters[0].wind.x, 3);
}

TEST_F(OpenDocument, WaitsUntilAFileIsWhole) {
    write("a.toml", "[[emitter]]\nrate = 2");
    document.poll();
    write("a.toml", "[[emitter]]\nrate = 25");
    document.poll();
    EXPECT_EQ(playing_rate(), 1);
    document.poll();
    EXPECT_EQ(playing_rate(), 25);
    EXPECT_FALSE(document.has_unsaved_edits());
}

TEST_F(OpenDocument, ReportsABrokenOrMissingFileUntilItIsMended) {
    change_on_disk("[[emitter]]\nrat = 2");
    EXPECT_THAT(document.file_error(), HasSubstr("a.toml:2:1: unknown key"));
    EXPECT_EQ(playing_rate(), 1);
    EXPECT_TRUE(document.would_overwrite(path));
    std::filesystem::remove(path);
    document.poll();
    document.poll();
    EXPECT_THAT(document.file_error(), HasSubstr("No such file"));
    EXPECT_FALSE(document.would_overwrite(path));
    change_on_disk("[[emitter]]\nrate = 1 # One.\n");
    EXPECT_EQ(document.file_error(), "");
}

TEST_F(OpenDocument, TakesNewCommentsUnderUnsavedEdits) {
    set_rate(2);
    change_on_disk("[[emitter]]\nrate = 1 # Reworded.\n");
    EXPECT_FALSE(document.in_conflict() || document.would_overwrite(path));
    EXPECT_EQ(message(document.save(path)), "");
    EXPECT_EQ(read("a.toml"), "[[emitter]]\nrate = 2 # Reworded.\n");
    EXPECT_FALSE(document.has_unsaved_edits());
}

TEST_F(OpenDocument, LosesNeitherSideOfAConflict) {
    set_rate(2);
    write("a.toml", "[[emitter]]\nrate = 3\n");
    EXPECT_TRUE(document.would_overwrite(path)) << "even before a poll";
    change_on_disk("[[emitter]]\nrate = 3\n");
    ASSERT_TRUE(document.in_conflict());
    EXPECT_EQ(playing_rate(), 2);
    document.resolve_conflict(false);
    EXPECT_EQ(playing_rate(), 3);
    document.undo();
    EXPECT_EQ(playing_rate(), 2);

    change_on_disk("[[emitter]]\nrate = 4 # Four.\n");
    document.resolve_conflict(true);
    EXPECT_EQ(message(document.save(path)), "");
    EXPECT_EQ(read("a.toml"), "[[emitter]]\nrate = 2 # Four.\n");
}

TEST_F(OpenDocument, StaysUnsavedWhenTheWriteFails) {
    set_rate(2);
    EXPECT_NE(message(document.save(folder / "no/such/b.toml")), "");
    EXPECT_TRUE(document.has_unsaved_edits());
    EXPECT_EQ(document.path(), path);
}

TEST_F(OpenDocument, LoadsATextureOnceAndAgainWhenItChanges) {
    const auto texture = [&] { return document.effect().spec().emitters[0].texture.data; };
    change_on_disk("[[emitter]]\ntexture = 't.tga'");
    EXPECT_THAT(document.mistakes().at(0).message, HasSubstr("t.tga"));
    write("t.tga", tga(1, 1, "bgra"));
    document.poll();
    const auto first = texture();
    ASSERT_TRUE(first);
    set_rate(2);
    EXPECT_EQ(texture(), first);
    write("t.tga", tga(2, 1, "bgrabgra"));
    std::filesystem::last_write_time(folder / "t.tga",
                                     std::filesystem::last_write_time(path) + std::chrono::hours(1));
    document.poll();
    EXPECT_EQ(texture()->width, 2U);
}

TEST_F(OpenDocument, KeepsItsAssetsWhenSavedInAnotherFolder) {
    write("t.tga", tga(1, 1, "bgra"));
    document = open("[[emitter]]\ntexture = 't.tga'\nform = 'mesh'\nmesh = 'cube'\n");
    set_rate(2);
    std::filesystem::create_directory(folder / "inner");
    EXPECT_EQ(message(document.save(folder / "inner/b.toml")), "");
    EXPECT_EQ(read("inner/b.toml"),
              "[[emitter]]\nrate = 2\ntexture = \"../t.tga\"\nform = 'mesh'\nmesh = 'cube'\n");
    document.undo();
    EXPECT_TRUE(document.mistakes().empty());
    EXPECT_TRUE(document.would_overwrite(path));
}

}  // namespace
}  // namespace mote::viewer
