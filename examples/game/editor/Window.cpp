// The game in a window. `gems_window input.jsonl` also records the keys and the commands, for
// gems_replay.

#include "View.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <fstream>
#include <imgui.h>
#include <iostream>
#include <mirrorc/json.h>

namespace {

void ApplyTheme() {
    ImGuiStyle& Style = ImGui::GetStyle();
    Style.FramePadding = {7, 4};
    Style.CellPadding = {3, 2};
    Style.ItemSpacing = {8, 6};
    Style.WindowBorderSize = 0;
    Style.FrameRounding = Style.ChildRounding = Style.PopupRounding = 4;

    const auto Paint = [&](ImU32 Rgb, std::initializer_list<ImGuiCol> Parts) {
        for (const ImGuiCol Part : Parts)
            Style.Colors[Part] = ImColor(int(Rgb >> 16), int(Rgb >> 8 & 255), int(Rgb & 255));
    };
    Paint(0x16181d, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    Paint(0x2b303a, {ImGuiCol_FrameBg, ImGuiCol_Border});
    Paint(0x394150, {ImGuiCol_Button, ImGuiCol_FrameBgHovered});
    Paint(0x2f4468, {ImGuiCol_Header, ImGuiCol_FrameBgActive});
    Paint(0x8992a3, {ImGuiCol_TextDisabled});
#ifdef GEMS_FONT
    ImGui::GetIO().Fonts->AddFontFromFileTTF(GEMS_FONT, 15);
#endif
}

void Run(GLFWwindow* Window, std::ostream& Recording) {
    Gems::FEditor Editor(GEMS_ASSETS);
    Gems::FView View(Editor);
    double Simulated = glfwGetTime();
    while (!glfwWindowShouldClose(Window)) {
        glfwPollEvents();
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        Gems::FUserInput Input = View.Draw();
        ImGui::Render();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(Window);

        // The game runs in fixed steps, whatever the screen's rate, so that a replay is exact.
        const int Due = int((glfwGetTime() - Simulated) / Gems::FEditor::FrameSeconds);
        Simulated += Due * double(Gems::FEditor::FrameSeconds);
        Input.Frames = std::min(Due, 5);
        if (Editor.IsPlaying() || Input.Command != Gems::ECommand::None)
            Recording << mirrorc::to_json(Input) << std::endl;
        Editor.Advance(Input);
    }
}

} // namespace

int main(int Count, char** Arguments) try {
    mirrorc_register_Gems();
    std::ofstream Recording;
    if (Count > 1 && !(Recording = std::ofstream(Arguments[1])))
        throw std::runtime_error(std::string("cannot write ") + Arguments[1]);

    glfwSetErrorCallback([](int, const char* Reason) { std::cerr << Reason << '\n'; });
    GLFWwindow* const Window =
        glfwInit() ? glfwCreateWindow(1240, 610, "Gems", nullptr, nullptr) : nullptr;
    if (!Window)
        throw std::runtime_error("cannot open a window");
    glfwMakeContextCurrent(Window);
    glfwSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ApplyTheme();
    ImGui_ImplGlfw_InitForOpenGL(Window, true);
    ImGui_ImplOpenGL3_Init();

    Run(Window, Recording);

    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
} catch (const std::exception& Error) {
    std::cerr << "error: " << Error.what() << '\n';
    return 1;
}
