#include "world/field_tree.hpp"

#include <algorithm>

namespace mote::world {
namespace {

using kernels::FieldNode, kernels::Vec3;

constexpr std::size_t most_recent_nodes = 512;

double width_of(const Extent& box) {
    return std::max(double{box.high.x} - box.low.x, 0.0) + std::max(double{box.high.y} - box.low.y, 0.0) +
           std::max(double{box.high.z} - box.low.z, 0.0);
}

bool are_alike(const FieldNode& a, const FieldNode& b) {
    using Words = std::array<std::uint32_t, kernels::words_in<FieldNode>>;
    return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

bool is_endless(const FieldNode& leaf) {
    return width_of(leaf.box) > 1e15;
}

}  // namespace

void FieldTree::set(std::uint32_t field, const Extent& box, std::uint32_t mask) {
    if (field >= leaves_.size()) leaves_.resize(field + 1, none);
    if (leaves_[field] != none) return refit(leaves_[field], box, mask);
    added_.push_back({box, mask, 0, field});
    changed_ = true;
}

void FieldTree::remove(std::uint32_t field) {
    if (field >= leaves_.size() || leaves_[field] == none) return;
    const std::uint32_t leaf = std::exchange(leaves_[field], none);
    refit(leaf, Extent::none(), 0);
    nodes_[leaf].field = FieldNode::branch;
    ++removed_;
}

void FieldTree::join_children(std::uint32_t branch) {
    const FieldNode& left = nodes_[branch + 1];
    const FieldNode& right = nodes_[left.next];
    nodes_[branch].box = left.box | right.box;
    nodes_[branch].mask = left.mask | right.mask;
}

void FieldTree::refit(std::uint32_t leaf, const Extent& box, std::uint32_t mask) {
    const FieldNode old = std::exchange(nodes_[leaf], {box, mask, nodes_[leaf].next, nodes_[leaf].field});
    if (are_alike(nodes_[leaf], old)) return;
    changed_ = true;
    for (std::uint32_t index = parents_[leaf]; index != none; index = parents_[index]) {
        const FieldNode before = nodes_[index];
        join_children(index);
        if (are_alike(nodes_[index], before)) return;
        if (index < settled_) width_ += width_of(nodes_[index].box) - width_of(before.box);
    }
}

void FieldTree::update() {
    if (!std::exchange(changed_, false)) return;
    if (nodes_.size() - settled_ + 2 * added_.size() > most_recent_nodes || removed_ > nodes_.size() / 4 ||
        width_ > 2 * settled_width_) {
        rebuild_from(0);
        settled_ = static_cast<std::uint32_t>(nodes_.size());
        removed_ = 0;
        width_ = 0;
        for (const FieldNode& node : nodes_)
            width_ += node.field == FieldNode::branch ? width_of(node.box) : 0;
        settled_width_ = width_;
    } else if (!added_.empty() || nodes_.size() != settled_) {
        rebuild_from(settled_);
    }
    mask_ = 0;
    for (std::uint32_t root = 0; root < nodes_.size(); root = nodes_[root].next) mask_ |= nodes_[root].mask;
}

/// Replaces the nodes from `first` on with a hierarchy of their leaves and the added ones.
void FieldTree::rebuild_from(std::uint32_t first) {
    std::ranges::copy_if(std::span(nodes_).subspan(first), std::back_inserter(added_),
                         [](const FieldNode& node) { return node.field != FieldNode::branch; });
    nodes_.reserve(std::bit_ceil(first + 2 * added_.size()));
    parents_.reserve(nodes_.capacity());
    nodes_.resize(first);
    parents_.resize(first);
    // An endless box would make all those above it endless.
    std::ranges::sort(added_, {},
                      [](const FieldNode& leaf) { return std::pair(!is_endless(leaf), leaf.field); });
    std::span leaves(added_);
    for (; !leaves.empty() && is_endless(leaves.front()); leaves = leaves.subspan(1))
        build(leaves.first(1), none);
    if (!leaves.empty()) build(leaves, none);
    added_.clear();
}

/// Splits at the median, along the axis on which the centres spread most. No two leaves tie, so every
/// standard library gives the same nodes, and forces add up in the same order.
void FieldTree::build(std::span<FieldNode> leaves, std::uint32_t parent) {
    const auto index = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(leaves.front());
    parents_.push_back(parent);
    if (leaves.size() == 1) {
        leaves_[leaves.front().field] = index;
    } else {
        Extent centres = Extent::none();
        for (const FieldNode& leaf : leaves) centres = centres | Extent::around(leaf.box.centre(), 0);
        const Vec3<float> spread = centres.half_size();
        float Vec3<float>::* axis = spread.x >= spread.z ? &Vec3<float>::x : &Vec3<float>::z;
        if (spread.y > spread.*axis) axis = &Vec3<float>::y;
        const std::size_t half = leaves.size() / 2;
        std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const FieldNode& leaf) {
                                     return std::pair(leaf.box.low.*axis + leaf.box.high.*axis, leaf.field);
                                 });
        build(leaves.first(half), index);
        build(leaves.subspan(half), index);
        nodes_[index].field = FieldNode::branch;
        join_children(index);
    }
    nodes_[index].next = static_cast<std::uint32_t>(nodes_.size());
}

}  // namespace mote::world
