#include <array>
#include <csetjmp>
#include <cstdio>
#include <utility>

#include "effect/decoders.hpp"

// They need <cstdio> before them, and come in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace mote {
namespace {

/// Each scan of a progressive image is a pass over all of it. Real files have about ten.
constexpr int most_scans = 100;

class JpegReader {
public:
    JpegReader() {
        state_.err = jpeg_std_error(&errors_);
        state_.client_data = this;
        errors_.error_exit = fail;
        // libjpeg would fill in what is missing with grey.
        errors_.emit_message = [](j_common_ptr state, int /*level*/) {
            const int code = state->err->msg_code;
            if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
                code == JWRN_MUST_RESYNC)
                fail(state);
        };
        progress_.progress_monitor = [](j_common_ptr state) {
            if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number > most_scans)
                ERREXIT1(state, JERR_BAD_SCAN_SCRIPT, most_scans);
        };
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&state_); }

    Result<DecodedImage> read(std::string_view bytes, const CheckSize& check) {
        if (!attempt([&] { read_header(bytes); })) return error();
        if (const Result<> fits = check(state_.image_width, state_.image_height); !fits) return fits.error();
        DecodedImage decoded{{state_.image_width, state_.image_height}};
        for (jpeg_saved_marker_ptr marker = state_.marker_list; marker != nullptr; marker = marker->next) {
            constexpr std::string_view label("Exif\0\0", 6);
            const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (data.starts_with(label)) decoded.exif = data.substr(label.size());
        }
        decoded.image.rgba.resize(std::size_t{4} * state_.image_width * state_.image_height);
        if (!attempt([&] { read_rows(decoded.image); })) return error();
        return decoded;
    }

private:
    /// libjpeg leaves `work` by longjmp, so it may hold nothing with a destructor.
    template <class Work>
    bool attempt(Work work) {
        if (setjmp(escape_) != 0) return false;
        work();
        return true;
    }

    [[noreturn]] static void fail(j_common_ptr state) {
        std::longjmp(static_cast<JpegReader*>(state->client_data)->escape_, 1);
    }

    Error error() {
        if (errors_.msg_code == JERR_OUT_OF_MEMORY)
            return {"there is not enough memory to decode it", Error::Kind::out_of_memory};
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&state_), message.data());
        return damaged_image(message.data());
    }

    void read_header(std::string_view bytes) {
        jpeg_create_decompress(&state_);
        state_.progress = &progress_;
        jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xFFFF);
        jpeg_read_header(&state_, TRUE);
    }

    void read_rows(Image& image) {
        const bool inks = state_.out_color_space == JCS_CMYK;
        if (!inks) state_.out_color_space = JCS_EXT_RGBA;
        jpeg_start_decompress(&state_);
        while (state_.output_scanline < image.height) {
            JSAMPROW row = &image.rgba[std::size_t{4} * state_.output_scanline * image.width];
            jpeg_read_scanlines(&state_, &row, 1);
        }
        // Inks are stored as what they let through.
        for (std::size_t first = 0; inks && first < image.rgba.size(); first += 4) {
            const int black = std::exchange(image.rgba[first + 3], 255);
            for (std::size_t ink = first; ink < first + 3; ++ink)
                image.rgba[ink] = static_cast<std::uint8_t>((image.rgba[ink] * black + 127) / 255);
        }
    }

    jpeg_decompress_struct state_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf escape_{};
};

}  // namespace

Result<DecodedImage> decode_jpeg(std::string_view bytes, const CheckSize& check) {
    return JpegReader().read(bytes, check);
}

}  // namespace mote
