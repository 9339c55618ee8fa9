#pragma once

#include "cpu/draw_lists.hpp"
#include "cpu/radix_sort.hpp"
#include "cpu/selection.hpp"

namespace mote::cpu {

/// Lists the draws of a DrawPlan's resident sources. It keeps its scratch memory from one frame to the next.
class Lister {
public:
    Lister(SharedState& shared, const Workers& workers, Selection& selection, RadixSort& sorter)
        : shared_(shared), workers_(workers), selection_(selection), sorter_(sorter) {}

    /// Appends to `contents`, and fills in the entries of `lists` for that source and its draws.
    void list(const DrawPlan& plan, std::uint32_t index, DrawLists& lists, DrawLists::Contents& contents);
    std::size_t bytes() const { return footprint(ends_, firsts_, depths_, packed_depths_, things_); }

private:
    using Runs = std::span<const Selection::Run>;

    std::uint32_t* make_room(Runs runs, std::uint32_t block, bool only_living, DrawLists::Contents& contents);
    void list_in_place(Runs runs, std::uint32_t block, std::uint32_t* indices);
    void list_by_depth(Runs runs, const KernelInputs& inputs, const Routing& routing, std::uint32_t* indices);

    SharedState& shared_;
    const Workers& workers_;
    Selection& selection_;
    RadixSort& sorter_;

    // Of one source
    std::vector<std::uint32_t> ends_;    ///< By target: of its indices so far, among all.
    std::vector<std::uint32_t> firsts_;  ///< By run: the particles to sort before its own.
    std::vector<std::uint32_t> depths_;  ///< By index.
    std::vector<std::uint32_t> packed_depths_, things_;
};

}  // namespace mote::cpu
