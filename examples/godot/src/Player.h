#pragma once

#include <godot_classes.h>
#include <mirrorc/markers.h>

#include "Player.generated.h"

namespace gd = mirrorc::gd;

/// Moves with the arrow keys, until a mob touches it.
REFLECT(GodotClass = "Area2D", GodotName = "Player")
class CPlayer {
    GENERATED_BODY()

public:
    /// Puts the player into a new round.
    FUNCTION()
    void Start(gd::Vector2 Position);

    /// Emitted when a mob touches the player.
    FUNCTION(Signal)
    void Hit();

private:
    FUNCTION()
    void _ready();

    FUNCTION()
    void _physics_process(float Delta);

    FUNCTION()
    void OnBodyEntered();

    void SetAlive(bool bAlive);

    PROPERTY(Editable, ClampMin = 0, Units = "px/s")
    float Speed = 400;

    /// The player cannot leave this area.
    PROPERTY(Editable)
    gd::Rect2 Arena = {{0, 0}, {480, 720}};

    PROPERTY(Editable)
    gd::CollisionShape2D Shape;

    gd::Area2D Node = gd::self<gd::Area2D>(this);
};
