#include "lanes/graph.hpp"

namespace mote::lanes {

Graph::Id Graph::add(Node node) {
    const auto id = static_cast<Id>(nodes_.size());
    if (node.op <= Op::look_up) {
        const auto [known, is_new] = in_scope_.try_emplace(node, id);
        if (!is_new) return known->second;
    } else if (node.op == Op::begin_if || node.op == Op::begin_loop) {
        blocks_.push_back(id);
    } else if (node.op == Op::end) {
        std::erase_if(in_scope_, [&](const auto& known) { return known.second > blocks_.back(); });
        blocks_.pop_back();
    }
    nodes_.push_back(std::move(node));
    return id;
}

}  // namespace mote::lanes
