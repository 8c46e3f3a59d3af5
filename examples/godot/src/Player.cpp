#include "Player.h"

#include <algorithm>

void CPlayer::Start(gd::Vector2 Position) {
    Node.set_position(Position);
    SetAlive(true);
}

void CPlayer::_ready() {
    Node.on_body_entered(this, "OnBodyEntered");
    SetAlive(false);
}

void CPlayer::_physics_process(float Delta) {
    static const gd::StringName Left = "ui_left", Right = "ui_right", Up = "ui_up",
                                Down = "ui_down";
    const gd::Vector2 Direction = gd::singleton<gd::Input>().get_vector(Left, Right, Up, Down);
    const gd::Vector2 Wanted = Node.get_position() + Direction * (Speed * Delta);
    const gd::Vector2 End = Arena.position + Arena.size;
    Node.set_position({std::clamp(Wanted.x, Arena.position.x, End.x),
                       std::clamp(Wanted.y, Arena.position.y, End.y)});
}

void CPlayer::OnBodyEntered() {
    // Two mobs may arrive in one step.
    if (!Node.is_visible())
        return;
    SetAlive(false);
    Hit();
}

void CPlayer::SetAlive(bool bAlive) {
    Node.set_visible(bAlive);
    Node.set_physics_process(bAlive);
    // A shape cannot change while the physics server reports a contact.
    Shape.set_deferred("disabled", !bAlive);
}
