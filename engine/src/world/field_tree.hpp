#pragma once

#include "backend/backend.hpp"

namespace mote::world {

/// Keeps the FieldNodes of the host's forces, or of its colliders. Its work goes by what has changed.
///
/// The nodes are two hierarchies, one after the other. A field that moves stretches the boxes above its leaf.
/// New ones go into the second, which is small and is built anew each time. When that has grown large, or the
/// boxes have stretched, all are built into the first.
class FieldTree {
public:
    /// Adds a field, or moves it.
    void set(std::uint32_t field, const Extent& box, std::uint32_t mask);
    void remove(std::uint32_t field);
    /// Follows any number of those.
    void update();

    std::span<const kernels::FieldNode> nodes() const { return nodes_; }
    /// The categories that any field acts on.
    std::uint32_t mask() const { return mask_; }
    std::size_t bytes() const { return footprint(nodes_, parents_, leaves_, added_); }

private:
    static constexpr std::uint32_t none = ~0U;

    void refit(std::uint32_t leaf, const Extent& box, std::uint32_t mask);
    void rebuild_from(std::uint32_t first);
    void build(std::span<kernels::FieldNode> leaves, std::uint32_t parent);
    void join_children(std::uint32_t branch);

    std::vector<kernels::FieldNode> nodes_;
    std::vector<std::uint32_t> parents_;     ///< By node.
    std::vector<std::uint32_t> leaves_;      ///< By field: its node.
    std::vector<kernels::FieldNode> added_;  ///< Leaves that have no node yet.
    std::uint32_t settled_ = 0;              ///< The nodes of the first hierarchy.
    std::uint32_t removed_ = 0;              ///< Leaves that are left empty.
    double width_ = 0;                       ///< Of all branches together, which a search's work goes by.
    double settled_width_ = 0;               ///< Likewise, when the first hierarchy was built.
    std::uint32_t mask_ = 0;
    bool changed_ = false;
};

}  // namespace mote::world
