#include "gpu/readback.hpp"

#include <algorithm>

namespace mote::gpu {
namespace {

constexpr std::size_t most_under_way = 8;

}  // namespace

Readback::Readback(Device& device, CapacityBounds& capacity, const StepInput& input)
    : device_(device), capacity_(capacity), input_(input), populations_(input.plan.emitters.size()) {
    output.live.resize(populations_.size());
}

bool Readback::is_behind() const {
    return pending_.size() >= most_under_way;
}

Result<> Readback::request(const Parts& parts) {
    if (spare_.empty()) spare_.emplace_back();
    Copy& copy = spare_.back();
    const gl::Context& gl = device_.gl();
    const std::size_t counters = bytes_in(counter_words(populations_.size(), parts.rows));
    const std::size_t extents = parts.extents != nullptr ? parts.rows * sizeof(Extent) : 0;
    copy.sites = static_cast<std::uint32_t>(input_.sites.size());
    copy.clumps = parts.clump_bounds != nullptr ? copy.sites + parts.rows : 0;
    const std::size_t bounds = populations_.size() * copy.clumps * sizeof(ClumpBounds);
    const std::size_t reports = parts.report_room * sizeof(Report);
    if (const std::size_t bytes = counters + extents + bounds + reports; copy.storage.bytes < bytes) {
        copy.storage = {gl::Buffer(gl), 0};
        gl.BindBuffer(GL_COPY_WRITE_BUFFER, copy.storage.buffer);
        if (auto made = gl::allocate(gl, GL_COPY_WRITE_BUFFER, bytes + bytes / 2, GL_STREAM_READ); !made)
            return made;
        copy.storage.bytes = bytes + bytes / 2;
    }
    device_.copy(parts.counters.buffer, 0, copy.storage.buffer, 0, counters);
    if (parts.extents != nullptr)
        device_.copy(parts.extents->buffer, 0, copy.storage.buffer, counters, extents);
    if (bounds != 0)
        device_.copy(parts.clump_bounds->buffer, 0, copy.storage.buffer, counters + extents, bounds);
    device_.copy(parts.queues.buffer, bytes_in(parts.first_report), copy.storage.buffer,
                 counters + extents + bounds, reports);

    copy.fence = gl::Fence(gl);
    copy.totals = capacity_.totals();
    copy.rows = parts.rows;
    copy.extents = parts.extents != nullptr;
    copy.report_room = parts.report_room;
    copy.shifted = {};
    pending_.push_back(std::move(copy));
    spare_.pop_back();
    return {};
}

void Readback::collect(bool wait) {
    if (wait && !pending_.empty()) ++device_.counters.waits;
    while (!pending_.empty()) {
        const GLuint64 nanoseconds = wait ? 1'000'000'000 : 0;
        const GLenum state =
            device_.gl().ClientWaitSync(pending_.front().fence, GL_SYNC_FLUSH_COMMANDS_BIT, nanoseconds);
        if (state == GL_TIMEOUT_EXPIRED && wait) continue;
        if (state == GL_TIMEOUT_EXPIRED || state == GL_WAIT_FAILED) return;
        take_in(pending_.front());
        if (spare_.size() < most_under_way) spare_.push_back(std::move(pending_.front()));
        pending_.pop_front();
    }
}

void Readback::take_in(const Copy& copy) {
    const std::size_t emitters = populations_.size();
    const std::size_t counters = counter_words(emitters, copy.rows);
    const std::size_t first_bounds = counters + (copy.extents ? copy.rows * words_in<Extent> : 0);
    words_.resize(first_bounds + emitters * copy.clumps * words_in<ClumpBounds>);
    device_.read(copy.storage.buffer, 0, std::as_writable_bytes(std::span(words_)));
    const auto header = [&](std::size_t index, std::size_t field) {
        return words_[index * words_in<Header> + field / sizeof(std::uint32_t)];
    };

    output.step = copy.totals.step;
    dropped_.resize(std::max<std::size_t>(dropped_.size(), copy.rows));
    for (std::size_t emitter = 0; emitter < emitters; ++emitter) {
        populations_[emitter] = header(emitter, offsetof(Header, count));
        output.live[emitter].resize(copy.rows);
    }
    capacity_.learn(copy.totals, populations_);
    for (std::uint32_t row = 0; row < copy.rows; ++row) {
        const std::uint32_t* counts = &words_[counter_words(emitters, row)];
        for (std::size_t emitter = 0; emitter < emitters; ++emitter)
            output.live[emitter][row] = counts[emitter];
        const std::uint32_t dropped = counts[emitters] - std::exchange(dropped_[row], counts[emitters]);
        if (dropped != 0) output.drops.push_back({output.step, row, dropped});
    }

    extents_.resize(copy.extents ? copy.rows : 0);
    for (std::size_t row = 0; row < extents_.size(); ++row) {
        const Extent grown = lanes::read_bundle<Extent, float>([&](std::size_t word) {
            return lanes::as_uint(lanes::from_ordered_word(words_[counters + row * words_in<Extent> + word]));
        });
        extents_[row] = {copy.shifted - grown.low, copy.shifted + grown.high};
    }

    if (copy.clumps != 0) {
        clumps = {output.step, copy.totals.ticks, copy.sites, copy.clumps, std::move(clumps.bounds)};
        clumps.bounds.resize(emitters * copy.clumps);
        for (const std::uint32_t* next = &words_[first_bounds]; ClumpBounds& bounds : clumps.bounds) {
            // No float's ordered word is 0, so that is a clump which no particle has raised.
            bounds = *next == 0 ? ClumpBounds::none()
                                : lanes::read_bundle<ClumpBounds, float>([&](std::size_t word) {
                                      return lanes::as_uint(lanes::from_ordered_word(next[word]));
                                  });
            next += words_in<ClumpBounds>;
        }
        translate_clumps(copy.shifted);
    }

    const std::size_t first = output.reports.size();
    const std::uint32_t raised = copy.report_room != 0 ? header(emitters, offsetof(Header, events)) : 0;
    output.reports.resize(first + std::min(raised, copy.report_room));
    output.lost_reports += raised - std::min(raised, copy.report_room);
    const std::span reports = std::span(output.reports).subspan(first);
    device_.read(copy.storage.buffer, bytes_in(words_.size()), std::as_writable_bytes(reports));
    for (Report& report : reports) report.position = report.position + copy.shifted;
}

std::size_t Readback::bytes() const {
    std::size_t sum = footprint(words_, populations_, dropped_, extents_, clumps.bounds, output.live,
                                output.drops, output.reports);
    for (const Copy& copy : pending_) sum += copy.storage.bytes;
    for (const Copy& copy : spare_) sum += copy.storage.bytes;
    return sum;
}

std::optional<Extent> Readback::extent(std::uint32_t row, std::uint64_t since) const {
    if (output.step < since || row >= extents_.size() || output.live_in(row) == 0) return std::nullopt;
    return extents_[row];
}

void Readback::translate_clumps(kernels::Vec3<float> by) {
    for (std::size_t index = 0; index < clumps.bounds.size(); ++index) {
        if (input_.plan.emitters[index / clumps.clumps].local) continue;
        ClumpBounds& bounds = clumps.bounds[index];
        bounds = {bounds.minus_low - by, bounds.radius, bounds.high + by, bounds.tail};
    }
}

void Readback::translate(kernels::Vec3<float> by) {
    translate_clumps(by);
    for (Copy& copy : pending_) copy.shifted = copy.shifted + by;
    for (Extent& extent : extents_) extent = {extent.low + by, extent.high + by};
}

}  // namespace mote::gpu
