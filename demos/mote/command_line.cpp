#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <system_error>

#include <CLI/CLI.hpp>

#include "command.hpp"
#include "output.hpp"

namespace mote::program {
namespace {

enum ExitStatus { success = 0, failure = 1, bad_usage = 2 };

int complain(const std::string& message, ExitStatus status) {
    std::fflush(stdout);  // Keeps the order when both go to one file.
    std::fprintf(stderr, "%s\n", message.c_str());
    return status;
}

/// CLI11's help, followed by examples. They are not a footer, since its later versions reflow that.
class Help : public CLI::Formatter {
public:
    explicit Help(std::vector<std::string> examples) : examples_(std::move(examples)) {
        column_width(30);
        label("REQUIRED", "(required)");
        label("SUBCOMMAND", "COMMAND");
        label("Positionals", "Arguments");
    }

    std::string make_footer(const CLI::App* /*app*/) const override {
        std::string text = "Examples:\n";
        for (const std::string& example : examples_) text += "  " + example + "\n";
        return text;
    }

private:
    std::vector<std::string> examples_;
};

void add_option(CLI::App& app, const Option& option) {
    const auto read_all = [&option](const CLI::results_t& texts) {
        for (const std::string& text : texts) {
            if (auto read = option.read(text); !read) {
                throw CLI::ValidationError(option.name, read.error().message);
            }
        }
        return true;
    };
    CLI::Option* added = app.add_option(option.name, read_all, option.help);
    added->type_name(option.value)->required(option.required);
    if (option.repeated) added->expected(1, -1)->allow_extra_args()->take_all();
    if (added->nonpositional() && option.value.empty()) added->expected(0)->disable_flag_override();
}

int parse_and_run(std::span<const Command> commands, int argc, const char* const* argv) {
    CLI::App app("Mote plays, renders, checks and measures particle effects.", "mote");
    app.set_version_flag("--version", "mote " MOTE_VERSION);
    app.require_subcommand(0, 1);
    std::vector<std::string> first_examples;
    for (const Command& command : commands) {
        CLI::App* added = app.add_subcommand(command.name, command.summary)->group("Commands");
        added->formatter(std::make_shared<Help>(command.examples));
        for (const Option& option : command.options) add_option(*added, option);
        first_examples.push_back(command.examples.front());
    }
    app.formatter(std::make_shared<Help>(first_examples));
    app.get_formatter()->column_width(14);

    const auto misused = [&](const std::string& message) {
        const auto chosen = app.get_subcommands();
        const std::string name = chosen.empty() ? "mote" : "mote " + chosen.front()->get_name();
        return complain(name + ": " + message + "\nSee \"" + name + " --help\".", bad_usage);
    };
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        print(text.str());
        return success;
    } catch (const CLI::ParseError& error) {
        return misused(error.what());
    }

    for (const Command& command : commands) {
        if (!app.got_subcommand(command.name)) continue;
        if (command.validate) {
            if (auto valid = command.validate(); !valid) return misused(valid.error().message);
        }
        const Result<> result = command.run();
        return result ? success : complain(result.error().message, failure);
    }
    return complain(app.help(), bad_usage);
}

/// Reports the exception that is being handled.
int complain_of_exception() {
    try {
        throw;
    } catch (const std::system_error& error) {
        // A reader that has seen enough, such as `head`, is no failure.
        if (error.code() == std::errc::broken_pipe && std::ferror(stdout) != 0) return success;
        return complain(error.what(), failure);
    } catch (const std::bad_alloc&) {
        return complain("out of memory", failure);
    } catch (const std::exception& error) {
        return complain(error.what(), failure);
    }
}

}  // namespace

int run_command_line(std::span<const Command> commands, int argc, const char* const* argv) {
    // A write to a closed pipe or past a size limit then fails like any other, and is cleaned up after.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // When oneTBB cannot start a thread, it throws on one of its own.
    std::set_terminate([] { std::current_exception() ? std::_Exit(complain_of_exception()) : std::abort(); });
    try {
        const int status = parse_and_run(commands, argc, argv);
        if (status == success) flush_output();
        return status;
    } catch (const std::exception&) {
        return complain_of_exception();
    }
}

}  // namespace mote::program
