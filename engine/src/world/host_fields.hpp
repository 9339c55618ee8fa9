#pragma once

#include "world/field_tree.hpp"
#include "world/slots.hpp"

namespace mote::world {

/// The host's own forces and colliders. A step spends no time on those that stay as they are.
class HostFields {
public:
    Result<ForceHandle> add(const Force& force, std::uint32_t mask);
    Result<> set(ForceHandle handle, const Force& force);
    Result<> set_mask(ForceHandle handle, std::uint32_t mask) { return forces_.set_mask(handle, mask); }
    Result<> remove(ForceHandle handle) { return forces_.remove(handle); }
    Result<ColliderHandle> add(const Collider& collider, std::uint32_t mask);
    Result<> set(ColliderHandle handle, const Collider& collider);
    Result<> set_mask(ColliderHandle handle, std::uint32_t mask) { return colliders_.set_mask(handle, mask); }
    Result<> remove(ColliderHandle handle) { return colliders_.remove(handle); }

    bool any() const { return forces_.slots.size() + colliders_.slots.size() != 0; }
    std::size_t bytes() const { return forces_.bytes() + colliders_.bytes(); }

    void shift(kernels::Vec3<float> by);
    /// Takes them through a step, and describes it in `environment`.
    void step(double dt, Environment& environment);
    /// The colliders have made their move. Further rounds of the step find them where it ended.
    void hold_still();

private:
    struct HostForce {
        static constexpr std::string_view noun = "force";

        kernels::ForceData data;
        std::uint32_t mask;
        double speed;  ///< Of its noise, in turns a second.
    };

    struct HostCollider {
        static constexpr std::string_view noun = "collider";

        kernels::ColliderData data;
        std::uint32_t mask;
        kernels::ColliderData last;  ///< At the end of the last step.
        bool added = true;           ///< It has not yet been through one.
    };

    /// The fields of one sort, as the host has them and as kernels see them.
    template <class Name, class Field>
    struct Table {
        using Data = decltype(Field::data);

        Result<Name> add(const Field& field, std::uint32_t limit);
        Result<> set_mask(Name handle, std::uint32_t mask) {
            return change(handle, [&](Field& field) { field.mask = mask; });
        }
        Result<> remove(Name handle) {
            return change(handle, [&](Field&) { slots.remove(handle); });
        }

        template <class Edit>
        Result<> change(Name handle, Edit edit) {
            Field* field = slots.find(handle);
            if (field == nullptr)
                return Error{"the " + std::string(Field::noun) + " was removed", Error::Kind::stale_handle};
            edit(*field);
            note_change(handle.index);
            return {};
        }

        void note_change(std::uint32_t index) {
            if (!is_changing[index]) changing.push_back(index);
            is_changing[index] = true;
        }

        /// Calls `pack(field, data)` for each that is changing. That returns whether it goes on to change.
        template <class Pack>
        kernels::FieldSet<Data> step(Pack pack);

        std::size_t bytes() const {
            return slots.bytes() + tree.bytes() + footprint(packed, changing) + is_changing.capacity() / 8;
        }

        Slots<Name, Field> slots;
        std::vector<Data> packed;             ///< By slot.
        std::vector<std::uint32_t> changing;  ///< It has room for all slots.
        std::vector<bool> is_changing;
        FieldTree tree;
    };

    Table<ForceHandle, HostForce> forces_;
    Table<ColliderHandle, HostCollider> colliders_;
};

}  // namespace mote::world
