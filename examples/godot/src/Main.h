#pragma once

#include "Player.h"

#include "Main.generated.h"

/// Starts rounds, sends mobs in from the edge, and counts a point for each second.
REFLECT(GodotClass = "Node", GodotName = "Main")
class CMain {
    GENERATED_BODY()

    FUNCTION()
    void _ready();

    FUNCTION()
    void _unhandled_input(const gd::InputEvent& Event);

    FUNCTION()
    void SpawnMob();

    FUNCTION()
    void AddPoint();

    FUNCTION()
    void EndRound();

    void StartRound();
    void Announce(const std::string& Text);

    /// The same seed and the same input give the same game.
    PROPERTY(Editable)
    int Seed = 1;

    PROPERTY(Editable)
    gd::PackedScene MobScene;

    PROPERTY(Editable, Category = "Nodes")
    mirrorc::bridge::Handle<CPlayer> Player;

    /// Mobs appear on this path, which runs clockwise round the arena.
    PROPERTY(Editable, Category = "Nodes")
    gd::PathFollow2D SpawnPoint;

    PROPERTY(Editable, Category = "Nodes")
    gd::Timer MobTimer, ScoreTimer;

    PROPERTY(Editable, Category = "Nodes")
    gd::Label ScoreLabel, Message;

    PROPERTY(ReadOnly)
    int Score = 0;

    gd::Node Node = gd::self<gd::Node>(this);
    gd::RandomNumberGenerator Random;
};
