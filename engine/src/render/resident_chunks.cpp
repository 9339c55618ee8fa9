#include "render/resident_chunks.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include "render/draw_state.hpp"

namespace mote::render {
namespace {

namespace column = kernels::column;

/// A gigabyte. resident.glsl has bits for twice as much each way.
constexpr GLint most_side = 16384;
/// A copy counts as in use for so many draws, and the texture's size is reconsidered as often.
constexpr std::uint64_t patience = 600;
constexpr std::size_t fewest_rows = 256;
/// A call costs about as much as sending so many words.
constexpr std::uint32_t words_per_call = 512;

std::uint32_t rows_for(std::size_t words) {
    return static_cast<std::uint32_t>((words + ResidentChunks::strip_width - 1) /
                                      ResidentChunks::strip_width);
}

/// Which sample of a trail's ring a column is part of.
std::optional<std::uint32_t> sample_in(const kernels::Columns& columns, std::uint32_t index) {
    if (columns.trail == 0 || index < columns.ring(0U)) return std::nullopt;
    return (index - columns.ring(0U)) / 3;
}

/// Of the columns that appearance reads, but for the samples of a trail.
bool changes_in_substeps(const kernels::Columns& columns, std::uint32_t index) {
    const auto is_in_pair = [&](std::uint32_t first) { return first != 0 && index - first < 2; };
    return index <= column::lifetime || is_in_pair(columns.rotation) || is_in_pair(columns.trail);
}

}  // namespace

ResidentChunks::ResidentChunks(const gl::Context& gl, bool restores_unpacking)
    : gl_(gl),
      restores_unpacking_(restores_unpacking),
      largest_side_(std::min(gl.integer(GL_MAX_TEXTURE_SIZE), most_side)),
      // The rest is for the ends of strips, which the tallest copy can leave idle.
      most_rows_(std::size_t{largest_side_} / strip_width * largest_side_ / 4 * 3),
      sampler_(make_sampler(gl, GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE)) {}

bool ResidentChunks::can_hold(std::size_t rows, std::size_t table_words) const {
    const std::size_t table_rows = std::bit_ceil(table_words / strip_width + 1);
    return table_rows <= largest_side_ / 2 && rows + table_rows <= most_rows_;
}

Result<std::size_t> ResidentChunks::update(std::span<const Request> requests,
                                           std::vector<std::uint32_t>& tables) {
    const std::size_t all_rows = std::size_t{strips_} * height_;
    if (++draws_ % patience == 0 && all_rows > fewest_rows && recent_rows() < all_rows / 8) {
        texture_ = {};
        release(copies_);
        strips_ = height_ = table_rows_ = 0;
    }
    if (requests.empty()) return 0;

    std::optional<DefaultUnpacking> saved;
    if (restores_unpacking_) {
        saved.emplace(gl_);
    } else {
        reset_unpacking(gl_);
    }
    row_length_ = 0;
    sent_bytes_ = 0;
    const std::uint32_t table_rows = rows_for(tables.size());
    if (table_rows > table_rows_ || !place(requests)) {
        std::size_t rows = 0;
        for (const Request& request : requests) rows += request.chunks.size() * request.plan->columns.count;
        if (auto made = start_over(std::max(rows, recent_rows()), std::bit_ceil(table_rows)); !made)
            return made.error();
        [[maybe_unused]] const bool placed = place(requests);
        assert(placed);
    }

    bind_texture(gl_, state_unit, GL_TEXTURE_2D, texture_, sampler_);
    for (const Request& request : requests) {
        for (std::size_t word = request.table; const cpu::Chunk& chunk : request.chunks) {
            Copy& copy = entry_of(chunk.words);
            refresh(copy, chunk, request);
            tables[word++] = copy.first_row | copy.strip << 16U | chunk.count << 21U;
            tables[word++] = chunk.elapsed;
        }
    }
    if (table_rows > 1) tables.resize(std::size_t{table_rows} * strip_width);
    const auto width = static_cast<std::uint32_t>(tables.size() / table_rows);
    send_rectangle({0, 0}, {width, table_rows}, tables.data(), strip_width);
    gl_.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    return sent_bytes_;
}

/// The chunk's, or the free one that it would take.
ResidentChunks::Copy& ResidentChunks::entry_of(const std::uint32_t* words) {
    const std::size_t mask = copies_.size() - 1;
    auto index = static_cast<std::size_t>(
        std::uint64_t{reinterpret_cast<std::uintptr_t>(words)} * 0x9E3779B97F4A7C15U >> 40U);
    while (copies_[index & mask].words != nullptr && copies_[index & mask].words != words) ++index;
    return copies_[index & mask];
}

/// Gives rows to each chunk that has too few. False when the texture is full.
bool ResidentChunks::place(std::span<const Request> requests) {
    for (const Request& request : requests) {
        const std::uint32_t rows = request.plan->columns.count;
        for (const cpu::Chunk& chunk : request.chunks) {
            Copy& copy = entry_of(chunk.words);
            if (copy.rows < rows) {
                if (next_row_ + rows > height_) {
                    if (next_strip_ + 1 >= strips_) return false;
                    ++next_strip_;
                    next_row_ = 0;
                }
                copy = {chunk.words, next_strip_, std::exchange(next_row_, next_row_ + rows), rows};
            }
            copy.last_draw = draws_;
        }
    }
    return true;
}

std::size_t ResidentChunks::recent_rows() const {
    std::size_t rows = 0;
    for (const Copy& copy : copies_) rows += draws_ - copy.last_draw < patience ? copy.rows : 0;
    return rows;
}

/// Drops all copies, and has room for half as many rows again, or as many as there can be.
Result<> ResidentChunks::start_over(std::size_t rows, std::uint32_t table_rows) {
    const std::size_t roomy = std::max((rows + table_rows) * 3 / 2, fewest_rows);
    const auto strips = static_cast<std::uint32_t>(
        std::min<std::size_t>((roomy + largest_side_ - 1) / largest_side_, largest_side_ / strip_width));
    const auto height =
        static_cast<std::uint32_t>(std::min<std::size_t>((roomy + strips - 1) / strips, largest_side_));
    strips_ = height_ = table_rows_ = 0;
    copies_.assign(std::bit_ceil(2 * std::size_t{strips} * height / column::base_count), {});

    texture_ = gl::Texture(gl_);
    bind_texture(gl_, state_unit, GL_TEXTURE_2D, texture_, sampler_);
    gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, static_cast<GLsizei>(strips * strip_width),
                   static_cast<GLsizei>(height), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    GLint made = 0;
    gl_.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &made);
    if (made == 0) {
        most_rows_ = rows / 2;
        return Error{"the GPU has no room for the particles", Error::Kind::out_of_memory};
    }

    strips_ = strips;
    height_ = height;
    next_strip_ = 0;
    next_row_ = table_rows_ = table_rows;
    return {};
}

void ResidentChunks::refresh(Copy& copy, const cpu::Chunk& chunk, const Request& request) {
    const kernels::Columns& columns = request.plan->columns;
    const auto is_read = [&](std::uint32_t index) {
        return sample_in(columns, index) ? request.columns.samples
                                         : (request.columns.named >> index & 1U) != 0;
    };
    if (copy.stamp != chunk.stamp || copy.columns != request.columns) copy.count = 0;
    if (copy.count != 0 && chunk.moving && copy.step != request.step) {
        const std::uint64_t sampled = copy.step >= request.sampled_since ? chunk.sampled : ~std::uint64_t{0};
        send(copy, chunk, columns.count, 0, copy.count, [&](std::uint32_t index) {
            if (!is_read(index)) return false;
            if (const auto sample = sample_in(columns, index)) return (sampled >> *sample % 64 & 1U) != 0;
            return changes_in_substeps(columns, index);
        });
    }
    if (copy.count < chunk.count) send(copy, chunk, columns.count, copy.count, chunk.count, is_read);
    copy.stamp = chunk.stamp;
    copy.step = request.step;
    copy.count = chunk.count;
    copy.columns = request.columns;
}

/// Sends the slots from `first` to before `last` of the wanted columns, and of those between two where that
/// saves a call.
template <class Wanted>
void ResidentChunks::send(const Copy& copy, const cpu::Chunk& chunk, std::uint32_t columns,
                          std::uint32_t first, std::uint32_t last, Wanted wanted) {
    const std::uint32_t width = last - first;
    for (std::uint32_t start = 0; start < columns; ++start) {
        if (!wanted(start)) continue;
        std::uint32_t end = start + 1;
        for (std::uint32_t next = end; next < columns && (next - end) * width <= words_per_call; ++next)
            end = wanted(next) ? next + 1 : end;
        send_rectangle({copy.strip * strip_width + first, copy.first_row + start}, {width, end - start},
                       chunk.words + std::size_t{start} * chunk.stride + first, chunk.stride);
        start = end;
    }
}

void ResidentChunks::send_rectangle(glm::uvec2 corner, glm::uvec2 size, const std::uint32_t* words,
                                    std::uint32_t stride) {
    if (std::exchange(row_length_, stride) != stride)
        gl_.PixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(stride));
    const glm::ivec4 place(corner, size);
    gl_.TexSubImage2D(GL_TEXTURE_2D, 0, place.x, place.y, place.z, place.w, GL_RED_INTEGER, GL_UNSIGNED_INT,
                      words);
    sent_bytes_ += std::size_t{size.x} * size.y * sizeof(std::uint32_t);
}

}  // namespace mote::render
