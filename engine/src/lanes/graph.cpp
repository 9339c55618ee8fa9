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

std::vector<bool> Graph::needed() const {
    std::vector<bool> needed(nodes_.size());
    for (std::size_t id = nodes_.size(); id-- > 0;) {
        if (nodes_[id].op >= Op::perform) needed[id] = true;
        if (!needed[id]) continue;
        for (const Id operand : nodes_[id].operands) needed[operand] = true;
    }
    return needed;
}

}  // namespace mote::lanes
