#pragma once

#include <map>
#include <set>

#include "rig/card.hpp"

namespace adit::rig {

/// Which cards `adit pause` and `adit resume` have left paused.
class OwnerPause {
public:
    /// `names` are numbers and PCI addresses, and none means the whole rig. Returns the cards that are meant.
    /// Throws config::Error for a name of no card in use.
    std::set<size_t> set(bool paused, const std::vector<std::string>& names,
                         const std::map<size_t, Card>& cards);

    bool holds(size_t card) const { return of_rig_ != exceptions_.contains(card); }
    bool holds_all() const { return of_rig_ && exceptions_.empty(); }

private:
    bool of_rig_ = false;
    std::set<size_t> exceptions_;
};

}  // namespace adit::rig
