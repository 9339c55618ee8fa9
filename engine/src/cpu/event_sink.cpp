#include "cpu/chunk_kernels.hpp"

namespace mote::cpu {
namespace {

template <class Record, class Take>
void for_each_lane(const std::uint32_t* words, unsigned width, unsigned lanes, Take take) {
    for (; lanes != 0; lanes &= lanes - 1) {
        const std::uint32_t* lane = words + std::countr_zero(lanes);
        take(lanes::read_bundle<Record, float>([&](std::size_t word) { return lane[word * width]; }));
    }
}

}  // namespace

void EventSink::add_spawns(std::uint32_t child, const std::uint32_t* words, unsigned width, unsigned lanes) {
    using Spawn = kernels::Spawn<float>;
    for_each_lane<Spawn>(words, width, lanes, [&](const Spawn& spawn) { spawns.emplace_back(child, spawn); });
}

void EventSink::add_deaths(std::uint32_t row, std::uint32_t count) {
    if (deaths.empty() || deaths.back().first != row) deaths.emplace_back(row, 0);
    deaths.back().second += count;
}

void EventSink::add_reports(const std::uint32_t* words, unsigned width, unsigned lanes) {
    using Report = kernels::Report<float>;
    for_each_lane<Report>(words, width, lanes, [&](const Report& report) { reports.push_back(report); });
}

}  // namespace mote::cpu
