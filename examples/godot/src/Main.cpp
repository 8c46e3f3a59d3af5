#include "Main.h"

#include "Mob.h"

constexpr float QuarterTurn = 1.5707964f;

void CMain::_ready() {
    Random = gd::create<gd::RandomNumberGenerator>();
    Random.set_seed(static_cast<std::uint64_t>(Seed));
    MobTimer.on_timeout(this, "SpawnMob");
    ScoreTimer.on_timeout(this, "AddPoint");
    Player.connect("Hit", this, "EndRound");
    Announce("Press Enter");
}

void CMain::_unhandled_input(const gd::InputEvent& Event) {
    if (Event.is_action_pressed("ui_accept") && ScoreTimer.is_stopped())
        StartRound();
}

void CMain::StartRound() {
    Score = 0;
    ScoreLabel.set_text("0");
    Node.get_tree().call_group("mobs", "queue_free");
    Player->Start({240, 450});
    MobTimer.start();
    ScoreTimer.start();
    Announce("Dodge!");
}

void CMain::SpawnMob() {
    SpawnPoint.set_progress_ratio(Random.randf());
    const float Inwards = SpawnPoint.get_rotation() + QuarterTurn;
    const float Angle = Inwards + Random.randf_range(-QuarterTurn / 2, QuarterTurn / 2);
    const gd::Node Mob = MobScene.instantiate();
    Mob.as<CMob>()->Launch(SpawnPoint.get_position(), Angle, Random.randf_range(150, 250));
    Node.add_child(Mob);
}

void CMain::AddPoint() {
    ScoreLabel.set_text(std::to_string(++Score));
    Message.hide();
}

void CMain::EndRound() {
    MobTimer.stop();
    ScoreTimer.stop();
    Announce("Game over. Score: " + std::to_string(Score));
}

void CMain::Announce(const std::string& Text) {
    Message.set_text(Text);
    Message.show();
    mirrorc::bridge::log(Text);
}
