#include "Demo.h"
#include "Editor.h"
#include "Spawner.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <cstdio>
#include <imgui.h>

namespace {

void ApplyTheme() {
    ImGuiStyle& Style = ImGui::GetStyle();
    Style.FramePadding = {7, 4};
    Style.CellPadding = {3, 2};
    Style.ItemSpacing = {8, 6};
    Style.WindowPadding = {10, 10};
    Style.IndentSpacing = 14;
    Style.WindowBorderSize = 0;
    Style.DisabledAlpha = 0.45f;
    Style.FrameRounding = Style.ChildRounding = Style.PopupRounding = 4;

    const auto Paint = [&](ImU32 Rgb, std::initializer_list<ImGuiCol> Parts) {
        for (const ImGuiCol Part : Parts)
            Style.Colors[Part] = ImColor(int(Rgb >> 16), int(Rgb >> 8 & 255), int(Rgb & 255));
    };
    Paint(0x16181d, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    Paint(0x1e2128, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});
    Paint(0x2b303a, {ImGuiCol_FrameBg, ImGuiCol_Border});
    Paint(0x394150, {ImGuiCol_Button, ImGuiCol_FrameBgHovered});
    Paint(0x2f4468, {ImGuiCol_Header, ImGuiCol_FrameBgActive});
    Paint(0x3d5c91, {ImGuiCol_HeaderHovered, ImGuiCol_ButtonHovered});
    Paint(0x8992a3, {ImGuiCol_TextDisabled});
    Paint(0xe1e5ec, {ImGuiCol_Text});

    // Latin-1, and the arrow that moves an element.
    static const ImWchar Glyphs[] = {0x20, 0xff, 0x2191, 0x2191, 0};
    ImGui::GetIO().Fonts->AddFontFromFileTTF(INSPECTOR_FONT, 15, nullptr, Glyphs);
}

} // namespace

int main() {
    mirrorc_register_Inspector();
    Core::FWorld World = Inspector::MakeDemoLevel();
    mirrorc::AssetList Assets = Inspector::MakeAssets();
    Inspector::FEditor Editor(World, Inspector::MakeEmptyWorld, Assets);

    glfwSetErrorCallback([](int, const char* Reason) { std::fprintf(stderr, "%s\n", Reason); });
    GLFWwindow* Window =
        glfwInit() ? glfwCreateWindow(660, 890, "Inspector", nullptr, nullptr) : nullptr;
    if (!Window)
        return 1;
    glfwMakeContextCurrent(Window);
    glfwSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ApplyTheme();
    ImGui_ImplGlfw_InitForOpenGL(Window, true);
    ImGui_ImplOpenGL3_Init();

    while (!glfwWindowShouldClose(Window)) {
        glfwWaitEventsTimeout(1.0 / 30);
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        Editor.Draw();
        ImGui::Render();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        glfwSwapBuffers(Window);
    }

    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}
