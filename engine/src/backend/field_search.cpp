#include "kernels/host_fields.hpp"

namespace mote::kernels {

template <class T>
FieldSet<T> FieldSet<T>::near(const Extent<float>& box, std::uint32_t category) const {
    const auto reaches = [&](const T& field) {
        if constexpr (std::same_as<T, ColliderData>) return may_reach(field.kind, PlainRecord<T>{field}, box);
        return true;
    };
    FieldSet found{.fields = fields};
    for (std::uint32_t index = first; index < nodes.size();) {
        const FieldNode& node = nodes[index];
        const bool enters = (node.mask & category) != 0 && overlap(node.box, box);
        if (enters && node.field != FieldNode::branch && reaches(fields[node.field]))
            found = {nodes.first(index + 1), fields, category, found.mask == 0 ? index : found.first};
        index = enters ? index + 1 : node.next;
    }
    return found;
}

template struct FieldSet<ForceData>;
template struct FieldSet<ColliderData>;

}  // namespace mote::kernels
