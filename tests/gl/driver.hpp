#pragma once

#include <map>
#include <optional>
#include <string>

#include "headless/headless.hpp"

namespace mote::test {

/// A loader of the real driver's functions, some of them replaced, for a test to watch or to act out another
/// driver.
class Driver {
public:
    /// `hook` takes the real function, and then the arguments. Only the latest hook of each type is kept.
    template <class Function, class Hook>
    Driver& replace(const char* name, Hook hook) {
        using Stand = StandIn<Function, Hook>;
        Stand::real = reinterpret_cast<Function>(HeadlessContext::loader().find(name));
        Stand::hook.emplace(hook);
        replaced_[name] = reinterpret_cast<GlLoader::Function>(&Stand::call);
        return *this;
    }

    /// Calls `notice` before each call of the function.
    template <class Function, class Notice>
    Driver& watch(const char* name, Notice notice) {
        return replace<Function>(name, [notice](Function real, auto... arguments) {
            notice();
            return real(arguments...);
        });
    }

    GlLoader::Function operator()(const char* name) const {
        const auto found = replaced_.find(name);
        return found != replaced_.end() ? found->second : HeadlessContext::loader().find(name);
    }

private:
    // An OpenGL function has no context to carry a hook in.
    template <class Function, class Hook>
    struct StandIn;
    template <class Return, class... Arguments, class Hook>
    struct StandIn<Return (*)(Arguments...), Hook> {
        static inline Return (*real)(Arguments...);
        static inline std::optional<Hook> hook;
        static Return call(Arguments... arguments) { return (*hook)(real, arguments...); }
    };

    std::map<std::string, GlLoader::Function> replaced_;
};

}  // namespace mote::test
