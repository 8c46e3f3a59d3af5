#pragma once

#include <godot_classes.h>
#include <mirrorc/markers.h>

#include "Mob.generated.h"

namespace gd = mirrorc::gd;

/// Flies in a straight line, and is freed once it has crossed the arena.
REFLECT(GodotClass = "RigidBody2D", GodotName = "Mob")
class CMob {
    GENERATED_BODY()

public:
    FUNCTION()
    void Launch(gd::Vector2 From, float Angle, float Speed) {
        Node.set_position(From);
        Node.set_rotation(Angle);
        Node.set_linear_velocity(gd::rotated({Speed, 0}, Angle));
    }

private:
    FUNCTION()
    void _physics_process(float Delta) {
        Range -= gd::length(Node.get_linear_velocity()) * Delta;
        if (Range < 0)
            Node.queue_free();
    }

    /// How far it has left to fly.
    PROPERTY(Editable, Units = "px")
    float Range = 900;

    gd::RigidBody2D Node = gd::self<gd::RigidBody2D>(this);
};
