#include "effect/pairing.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace mote {
namespace {

/// A score for `after` being an edit of `before`. With 0 they are unrelated, and must not share comments.
int similarity(const TomlValue& before, const TomlValue& after) {
    if (before == after) return 100;
    if (before.kind != after.kind || before.kind == TomlValue::Kind::scalar) return 1;
    int written = 0;
    int shared = 0;
    for (const TomlValue& part : before.parts) {
        if (part.is_default || part.key == "name") continue;
        ++written;
        shared += static_cast<int>(std::ranges::find(after.parts, part) != after.parts.end());
    }
    const TomlValue* name = before.find("name");
    if (!name) return 1 + shared;
    if (*name == after["name"]) return (name->is_default ? 1 : 50) + shared;
    return 2 * shared >= written ? 1 + shared : 0;
}

}  // namespace

Origins pair_in_order(const std::vector<TomlValue>& before, const std::vector<TomlValue>& after) {
    Origins origins(after.size());
    std::size_t first = 0;
    std::size_t rows = before.size();
    std::size_t columns = after.size();
    for (; first < std::min(rows, columns) && before[first] == after[first]; ++first) origins[first] = first;
    while (first < std::min(rows, columns) && before[rows - 1] == after[columns - 1])
        origins[--columns] = --rows;

    std::vector best(rows - first + 1, std::vector<int>(columns - first + 1));
    const auto from = [&](std::size_t row, std::size_t column) -> int& {
        return best[row - first][column - first];
    };
    for (std::size_t row = rows; row-- > first;) {
        for (std::size_t column = columns; column-- > first;) {
            from(row, column) =
                std::max({from(row + 1, column), from(row, column + 1),
                          from(row + 1, column + 1) + similarity(before[row], after[column])});
        }
    }
    for (std::size_t row = first, column = first; row < rows && column < columns;) {
        const int score = similarity(before[row], after[column]);
        if (score > 0 && from(row, column) == from(row + 1, column + 1) + score) {
            origins[column++] = row++;
        } else {
            ++(from(row, column) == from(row + 1, column) ? row : column);
        }
    }
    return origins;
}

Origins pair_in_any_order(const std::vector<TomlValue>& before, const std::vector<TomlValue>& after) {
    const Origins in_order = pair_in_order(before, after);  // It settles ties.
    std::multimap<int, std::pair<std::size_t, std::size_t>, std::greater<>> candidates;
    for (std::size_t now = 0; now < after.size(); ++now) {
        for (std::size_t old = 0; old < before.size(); ++old) {
            const int score = similarity(before[old], after[now]);
            if (score > 0) candidates.insert({2 * score + (in_order[now] == old ? 1 : 0), {now, old}});
        }
    }
    Origins origins(after.size());
    std::set<std::size_t> taken;
    for (const auto& [score, pair] : candidates) {
        const auto [now, old] = pair;
        if (!origins[now] && taken.insert(old).second) origins[now] = old;
    }
    return origins;
}

}  // namespace mote
