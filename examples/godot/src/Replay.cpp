#include "Replay.h"

#include <sstream>

void CReplay::_ready() {
    const gd::PackedStringArray Arguments = gd::singleton<gd::OS>().get_cmdline_user_args();
    if (Arguments.size() != 2)
        return;
    if (Arguments[0] == "record") {
        Recording = gd::FileAccess::open(Arguments[1], gd::FileAccess::WRITE);
    } else if (Arguments[0] == "replay") {
        std::istringstream Lines(gd::FileAccess::get_file_as_string(Arguments[1]));
        for (FRecordedInput Next; Lines >> Next.Step >> Next.Action >> Next.bPressed;)
            Pending.insert(Pending.begin(), Next);
    }
    if (!Recording && Pending.empty()) {
        mirrorc::bridge::log("cannot " + Arguments[0] + " " + Arguments[1], MCB_ERROR);
        gd::self<gd::Node>(this).get_tree().quit(1);
    }
}

void CReplay::_input(const gd::InputEvent& Event) {
    for (const std::string& Action : Actions) {
        if (Event.is_action(Action) && !Event.is_echo())
            Record(Action, Event.is_pressed());
    }
}

void CReplay::_physics_process(double) {
    for (; !Pending.empty() && Pending.back().Step <= Step; Pending.pop_back()) {
        if (Pending.back().Action == "quit") {
            gd::self<gd::Node>(this).get_tree().quit();
            continue;
        }
        const auto Event = gd::create<gd::InputEventAction>();
        Event.set_action(Pending.back().Action);
        Event.set_pressed(Pending.back().bPressed);
        gd::singleton<gd::Input>().parse_input_event(Event);
        gd::singleton<gd::Input>().flush_buffered_events();
    }
    ++Step;
}

void CReplay::_exit_tree() {
    Record("quit", true);
}

void CReplay::Record(const std::string& Action, bool bPressed) {
    if (Recording)
        Recording.store_line(std::to_string(Step) + " " + Action + (bPressed ? " 1" : " 0"));
}
