cmake_minimum_required(VERSION 3.21)
project(Dodge CXX)

find_package(mirrorc CONFIG REQUIRED)

add_library(Dodge MODULE src/Main.cpp src/Main.h src/Mob.h src/Player.cpp src/Player.h
                         src/Replay.cpp src/Replay.h)
mirrorc_reflect(
    Dodge GODOT GODOT_DIR project/bin SHARDS 1
    GODOT_CLASSES Area2D CollisionShape2D FileAccess Input InputEventAction Label OS PackedScene
                  PathFollow2D RandomNumberGenerator RigidBody2D SceneTree Timer)
