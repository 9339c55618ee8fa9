#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>
#include <jpeglib.h>
#include <rapidcheck.h>
#include <glm/geometric.hpp>

#include "effect/assets.hpp"
#include "effect/loading.hpp"

namespace mote {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Result<Effect> with_texture(const std::string& bytes) {
    return make_effect({.emitters = {{.texture{"a.png"}}}}, serving({{"a.png", bytes}}));
}

Result<Effect> with_shape(Asset<Mesh> mesh, const std::string& obj = {}) {
    return make_effect({.emitters = {{.shape{.type = Shape::Type::mesh, .mesh = std::move(mesh)}}}},
                       serving({{"a.obj", obj}}));
}

Mesh obj(const std::string& text) {
    return *must(with_shape({"a.obj"}, text)).spec().emitters[0].shape.mesh.data;
}

/// The sum over its triangles of the normal times the area, and the volume inside.
std::pair<glm::vec3, float> measure(const Mesh& mesh) {
    glm::vec3 area{0};
    float volume = 0;
    for (std::size_t i = 0; i < mesh.positions.size(); i += 3) {
        const glm::vec3* corner = &mesh.positions[i];
        area += glm::cross(corner[1] - corner[0], corner[2] - corner[0]) / 2.0f;
        volume += glm::dot(corner[0], glm::cross(corner[1], corner[2])) / 6;
    }
    return {area, volume};
}

TEST(Images, AreRgbaInRowsFromTheTop) {
    const Image image = *must(with_texture(tga(1, 2, "\3\2\1\4\7\6\5\10"))).spec().emitters[0].texture.data;
    EXPECT_EQ(image.height, 2U);
    EXPECT_THAT(image.rgba, ElementsAre(5, 6, 7, 8, 1, 2, 3, 4));
}

TEST(Images, AGreyPngBecomesOpaqueRgba) {
    // Two grey pixels, 0x20 and 0xc0, in a stored deflate block.
    const std::string png =
        "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x02\x00\x00\x00\x01"
        "\x08\x00\x00\x00\x00\xd1\x49\x20\x56\x00\x00\x00\x0e\x49\x44\x41\x54\x78\x01\x01\x03\x00\xfc\xff"
        "\x00\x20\xc0\x01\x03\x00\xe1\x5c\x08\x8d\x0e\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"s;
    EXPECT_THAT(must(decode_image(png, 8)).rgba, ElementsAre(0x20, 0x20, 0x20, 255, 0xc0, 0xc0, 0xc0, 255));
    EXPECT_THAT(message(with_texture(png.substr(0, 45))), HasSubstr("damaged"));
}

/// 16 x 8 pixels, black on the left and white on the right, with an EXIF orientation.
std::string jpeg(std::uint8_t orientation) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct file{.err = jpeg_std_error(&errors)};
    jpeg_CreateCompress(&file, JPEG_LIB_VERSION, sizeof file);
    std::string bytes(4096, '\0');
    auto* buffer = reinterpret_cast<unsigned char*>(bytes.data());
    unsigned long size = bytes.size();
    jpeg_mem_dest(&file, &buffer, &size);
    file.image_width = 16;
    file.image_height = 8;
    file.input_components = 1;
    file.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&file);
    jpeg_start_compress(&file, TRUE);
    std::string exif = "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0?\0\0\0\0\0\0\0"s;
    exif[exif.find('?')] = static_cast<char>(orientation);
    jpeg_write_marker(&file, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()),
                      static_cast<unsigned>(exif.size()));
    std::array<JSAMPLE, 16> row{};
    std::ranges::fill(std::span(row).last(8), 255);
    for (JSAMPROW start = row.data(); file.next_scanline < file.image_height;)
        jpeg_write_scanlines(&file, &start, 1);
    jpeg_finish_compress(&file);
    jpeg_destroy_compress(&file);
    bytes.resize(size);
    return bytes;
}

TEST(Images, AJpegIsTurnedAsItsExifSays) {
    for (std::uint8_t orientation = 1; orientation <= 8; ++orientation) {
        const Image image = must(decode_image(jpeg(orientation), 1000));
        EXPECT_EQ(image.width, orientation <= 4 ? 16U : 8U);
        // Whether the first pixel is from the stored right.
        const bool white = orientation == 2 || orientation == 3 || orientation >= 7;
        EXPECT_EQ(image.rgba[0] > 128, white) << int{orientation};
    }
}

TEST(Images, ADamagedJpegIsAnErrorOrAPicture) {
    const std::string sound = jpeg(6);
    EXPECT_THAT(message(with_texture(sound.substr(0, sound.size() - 6))), HasSubstr("damaged"));
    for (std::size_t place = 0; place < sound.size(); ++place) {
        for (const char byte : {'\0', '\x11', '\xff'}) {
            std::string damaged = sound;
            damaged[place] = byte;
            const Result<Image> image = decode_image(damaged, 1U << 20U);
            EXPECT_TRUE(image ? image->rgba.size() == std::size_t{4} * image->width * image->height
                              : !message(image).empty());
        }
    }
}

TEST(Assets, APathThatDiffersInCaseOrAccentsNamesTheFileThatIsThere) {
    const std::filesystem::path folder =
        std::filesystem::path(testing::TempDir()) / ("mote-assets-" + std::to_string(getpid()));
    std::filesystem::create_directories(folder / "Art");
    std::ofstream(folder / "Art" / u8"Cafe\u0301.tga") << tga(1, 1, "bgra");
    EXPECT_THAT(
        message(parse_effect("[[emitter]]\ntexture = 'art/caf\u00e9.TGA'", (folder / "a.toml").string())),
        HasSubstr("Art/Cafe\u0301.tga"));
    std::filesystem::remove_all(folder);
}

TEST(Names, AreTheSameHoweverTheirAccentsAreStored) {
    const Effect effect =
        must(parse_effect("[[emitter]]\non_death = [{ emit = '\u00e9' }]\n[[emitter]]\nname = 'e\u0301'"));
    EXPECT_EQ(effect.spec().emitters[1].name, "\u00e9");
}

TEST(Images, AreMeasuredBeforeTheyAreDecoded) {
    EXPECT_THAT(message(with_texture(tga(8193, 20000, ""))), HasSubstr("8193 x 20000 pixels"));
    EXPECT_THAT(message(decode_image(tga(8192, 8192, ""), 1000)), HasSubstr("512 MiB"));
    EXPECT_THAT(message(with_texture(tga(2, 2, "one row."))), HasSubstr("cut short"));
    EXPECT_THAT(message(with_texture("GIF89a")), HasSubstr("not a PNG"));
    EXPECT_THAT(message(with_texture("")), HasSubstr("not a PNG"));
}

TEST(Assets, AreFoundBesideTheEffectAndReadOnce) {
    std::vector<std::string> asked;
    const ReadFile archive = [&](const std::string& path) -> Result<std::string> {
        asked.push_back(path);
        return asked.size() == 1
                   ? "emitter = [{ texture = '..\\art\\é.tga' }, { texture = '..\\art\\é.tga' }]"
                   : tga(1, 1, "bgra");
    };
    const Effect effect = must(load_effect("game/fx/fire.toml", {archive}));
    EXPECT_THAT(asked, ElementsAre("game/fx/fire.toml", "game/art/é.tga"));
    EXPECT_EQ(effect.spec().emitters[0].texture.data, effect.spec().emitters[1].texture.data);
}

TEST(Assets, AMissingOneSaysWhereItWasSought) {
    const Result<Effect> effect = parse_effect("[[emitter]]\ntexture = 'a.png'", "no/such/fire.toml");
    EXPECT_THAT(message(effect),
                testing::MatchesRegex("no/such/fire.toml:2:11: .*No such file.*\"no/such/a.png\".*"));
    EXPECT_EQ(effect.error().kind, Error::Kind::io);
    EXPECT_THAT(message(with_shape({"cueb"})), HasSubstr("did you mean \"cube\"?"));
}

TEST(Assets, TheHostsOwnAreChecked) {
    const auto fault = [](const Mesh& mesh) {
        return message(with_shape({.data = std::make_shared<Mesh>(mesh)}));
    };
    const std::vector<glm::vec3> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    EXPECT_EQ(fault({triangle}), "");
    EXPECT_THAT(fault({}), HasSubstr("no triangles"));
    EXPECT_THAT(fault({{{0, 0, 0}}}), HasSubstr("three for each"));
    EXPECT_THAT(fault({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}}), HasSubstr("no area"));
    EXPECT_THAT(fault({{{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}}}), HasSubstr("finite"));
    EXPECT_THAT(fault({triangle, {{0, 0, 1}}}), HasSubstr("one normal"));
    EXPECT_THAT(fault({triangle, triangle}), HasSubstr("no length"));
    const auto image = std::make_shared<Image>(Image{2, 2, {1, 2, 3}});
    EXPECT_THAT(message(make_effect({.emitters = {{.texture{.data = image}}}})), HasSubstr("needs 16"));
}

TEST(Obj, ReadsAFileAsWindowsSavesIt) {
    const Mesh mesh =
        obj("\xEF\xBB\xBFv 2 0 0\r\nv 2 1 0\r\nv 1 1 0\r\nv 1 2 0\r\nv 0 2 0\r\nv 0 0 0\r\n"
            "mtllib none.mtl\r\nf 1 2 3 4 5 -1 # an L\r\n");
    ASSERT_EQ(mesh.positions.size(), 12U);
    EXPECT_EQ(measure(mesh).first, glm::vec3(0, 0, 3));
    EXPECT_TRUE(mesh.normals.empty() && mesh.uvs.empty());
}

/// A flat polygon as an OBJ file, in the plane through `origin` that `x` and `y` span.
std::string polygon(const std::vector<glm::vec2>& corners, glm::vec3 origin, glm::vec3 x, glm::vec3 y) {
    std::string vertices;
    std::string face = "f";
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::vec3 at = origin + corners[i].x * x + corners[i].y * y;
        vertices += wording::join("v ", at.x, " ", at.y, " ", at.z, "\n");
        face += wording::join(" ", i + 1);
    }
    return vertices + face;
}

TEST(Obj, CoversAnyConcaveFaceExactlyOnce) {
    const std::pair<std::vector<glm::vec2>, float> outlines_and_areas[] = {
        {{{0, 10}, {-1, 0}, {0, 1}, {1, 0}}, 9},  // A dart, whose shorter diagonal lies outside.
        {{{2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}, {0, 0}, {1, 0}}, 3},  // An L, with corners in line.
        {{{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},
         11},                                                                                   // An E.
        {{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8},  // A frame.
    };
    EXPECT_TRUE(rc::check([&] {
        const auto any_vector = [] {
            const auto part = rc::gen::resize(rc::kNominalSize, rc::gen::inRange(-8, 9));
            return glm::vec3{*part, *part, *part};
        };
        const glm::vec3 x = any_vector();
        const glm::vec3 y = any_vector();
        const glm::vec3 across = glm::cross(x, y);
        RC_PRE(across != glm::vec3(0));
        for (auto [corners, area] : outlines_and_areas) {
            const int first =
                *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<int>(0, std::ssize(corners)));
            std::ranges::rotate(corners, corners.begin() + first);
            const Mesh mesh = must(decode_obj(polygon(corners, any_vector(), x, y)));
            RC_ASSERT(measure(mesh).first == area * across);
            for (auto corner = mesh.positions.begin(); corner != mesh.positions.end(); corner += 3)
                RC_ASSERT(glm::dot(measure({{corner, corner + 3}}).first, across) >= 0);
        }
    }));
}

TEST(Obj, JoinsLinesThatEndInABackslash) {
    const Mesh mesh = obj("# C:\\art\\\nv 0 0 0\nv 2 0 0\nv 2 \\\r\n3 0\nv 0 3 0\nf 1 2\\\n3 \\\n 4\\");
    EXPECT_EQ(measure(mesh).first, glm::vec3(0, 0, 6));
}

TEST(Obj, NamesADecimalComma) {
    EXPECT_THAT(message(decode_obj("v 0 0 0\r\nv 1,5 0 0\r\nv 0 1 0\r\nf 1 2 3")),
                HasSubstr("line 2 has a decimal comma"));
}

TEST(Obj, FillsInNormalsThatOnlySomeFacesHave) {
    const Mesh mesh = obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 1 0 0\nvt 0.25 1\nf 1/1/1 2/1/1 3/1/1\nf 3 2 1");
    EXPECT_EQ(mesh.normals.at(0), glm::vec3(1, 0, 0));
    EXPECT_EQ(mesh.normals.at(3), glm::vec3(0, 0, -1));
    EXPECT_EQ(mesh.uvs.at(0), glm::vec2(0.25f, 1));
}

TEST(Obj, RefusesBadAndOversizeFaces) {
    const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (const char* face : {"f 1 2 4", "f 0 1 2", "f 1 2 -4", "f 1 2 3 9", "f 1//2 2//2 3//2"}) {
        EXPECT_THAT(message(decode_obj(vertices + "f 1 2 3\n" + face)), HasSubstr("does not have")) << face;
    }
    EXPECT_THAT(message(decode_obj(vertices)), HasSubstr("no faces"));
    std::string face = "f";
    for (int i = 0; i < 252; ++i) face += " 1";
    EXPECT_THAT(message(decode_obj(face + " 1 2 3 1")), HasSubstr("256 corners"));
    std::string many;
    for (int i = 0; i < 4001; ++i) many += face + '\n';
    EXPECT_THAT(message(decode_obj(many)), HasSubstr("limit of 1000000 triangles"));
}

TEST(BuiltInMeshes, TheCardFacesForwards) {
    EXPECT_EQ(measure(*built_in_mesh("card")).first, glm::vec3(0, 0, 0.6f));
}

TEST(BuiltInMeshes, SolidsAreClosedFaceOutwardsAndAreAboutOneWide) {
    for (const std::string_view name : {"cube", "rock", "shard", "sphere"}) {
        const Mesh mesh = *must(with_shape({std::string(name)})).spec().emitters[0].shape.mesh.data;
        EXPECT_LT(glm::length(measure(mesh).first), 1e-5f) << name;
        float reach = 0;
        for (auto corner = mesh.positions.begin(); corner != mesh.positions.end(); corner += 3) {
            EXPECT_GT(measure({{corner, corner + 3}}).second, 0) << name;
            reach = std::max({reach, std::abs(corner->x), std::abs(corner->y), std::abs(corner->z),
                              std::abs(corner[2].y)});
        }
        EXPECT_NEAR(reach, 0.5f, 0.1f) << name;
    }
    EXPECT_FLOAT_EQ(measure(*built_in_mesh("cube")).second, 1);
}

}  // namespace
}  // namespace mote
