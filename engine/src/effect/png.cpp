#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>

#include "effect/decoders.hpp"

namespace mote {
namespace {

class PngReader {
public:
    explicit PngReader(std::string_view bytes) : rest_(bytes) {
        if (info_ == nullptr) throw std::bad_alloc();
        png_set_read_fn(png_, this, [](png_structp png, png_bytep data, std::size_t size) {
            std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
            if (rest.copy(reinterpret_cast<char*>(data), size) != size)
                png_error(png, "the file ends too soon");
            rest.remove_prefix(size);
        });
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Result<DecodedImage> read(const CheckSize& check) {
        if (!attempt([&] { read_header(); })) return damaged_image(message_.data());
        DecodedImage decoded{{png_get_image_width(png_, info_), png_get_image_height(png_, info_)}};
        Image& image = decoded.image;
        if (const Result<> fits = check(image.width, image.height); !fits) return fits.error();
        image.rgba.resize(std::size_t{4} * image.width * image.height);
        if (!attempt([&] { read_rows(image); })) return damaged_image(message_.data());

        png_uint_32 size = 0;
        if (png_bytep exif = nullptr; png_get_eXIf_1(png_, info_, &size, &exif) != 0)
            decoded.exif.assign(exif, exif + size);
        return decoded;
    }

private:
    /// libpng leaves `work` by longjmp, so it may hold nothing with a destructor.
    template <class Work>
    bool attempt(Work work) {
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        work();
        return true;
    }

    static void fail(png_structp png, png_const_charp message) {
        auto& kept = static_cast<PngReader*>(png_get_error_ptr(png))->message_;
        std::snprintf(kept.data(), kept.size(), "%s", message);
        png_longjmp(png, 1);
    }

    void read_header() {
        // Text and colour profiles are of no use, and can inflate to gigabytes.
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                    reinterpret_cast<png_const_bytep>("eXIf"), 1);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png_, info_);
    }

    void read_rows(Image& image) {
        png_set_expand(png_);
        png_set_strip_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        for (int pass = 0; pass < passes; ++pass) {
            for (std::size_t y = 0; y < image.height; ++y)
                png_read_row(png_, &image.rgba[4 * y * image.width], nullptr);
        }
        png_read_end(png_, info_);
    }

    std::string_view rest_;
    std::array<char, 200> message_{};
    png_structp png_ =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {});
    png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

Result<DecodedImage> decode_png(std::string_view bytes, const CheckSize& check) {
    return PngReader(bytes).read(check);
}

}  // namespace mote
