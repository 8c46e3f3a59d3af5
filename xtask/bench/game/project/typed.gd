extends SceneTree


func _initialize() -> void:
	var caller := Caller.new()
	caller.Run(int(OS.get_cmdline_user_args()[0]))
	caller.free()
	quit()
