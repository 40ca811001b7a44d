std = "luajit"
max_line_length = 120
exclude_files = { "target", "dist", "demo" }

globals = { "imagemap" }
read_globals = {
	"core", "vector", "VoxelArea", "DIR_DELIM",
	math = { fields = { "round" } },
	table = { fields = { "copy", "indexof", "insert_all" } },
}

-- It listens in on the replies to a chat line.
files["tools/driver/init.lua"] = { globals = { "core" } }

-- Declarations for the type checker: one signature a line, and nothing is run.
files["mod/interface.lua"] = { max_line_length = false }
files["types"] = {
	globals = { "core", "vector", "VoxelArea", "DIR_DELIM", "math", "string", "table" },
	unused = false,
}
