--- Shows the commands that other processes run in the project, and never moves the cursor.
local calls = require("toolgist.calls")
local config = require("toolgist.config")
local daemons = require("toolgist.daemon")
local inline = require("toolgist.inline")
local panel = require("toolgist.panel")

local M = {}

local view

--- A server that goes on printing must not push aside the commands that came after it.
local function is_overtaken(entry)
  local shown = calls.outside
  return shown
    and entry.startedAt < shown.startedAt
    and (entry.status == "running" or shown.status == "running")
end

local function begin(entry, root)
  if view then
    view:abandon()
  end
  view = inline.new()
  calls.current = { id = entry.id, uri = entry.uri, root = root }
  if vim.bo.filetype ~= "toolgist" then -- The person is not reading another result.
    panel.follow(entry.uri, root)
  end
end

daemons.handlers.resultChanged = function(_, params, context)
  local entry, daemon = params.entry, daemons.by_root[daemons.current_root()]
  local is_wanted = config.options.follow and not entry.own and entry.kind == "command"
  if not (is_wanted and daemon and daemon.id == context.client_id) or is_overtaken(entry) then
    return
  end
  if not calls.outside or calls.outside.id ~= entry.id then
    begin(entry, daemon.root)
  end
  calls.outside = entry
  view:show(entry)
  vim.cmd("redrawstatus!")
  if entry.status ~= "running" then
    local ended = view
    calls.count_savings(daemon)
    daemon:request("getResult", { id = entry.id }, function(result)
      ended:show_findings(result and result.metadata.findings or {})
    end)
  end
end

-- The next daemon shows the command again, if it is still running then.
table.insert(daemons.on_exit, function()
  if calls.outside and calls.outside.status == "running" then
    view:remove()
    vim.cmd("redrawstatus!")
  end
  calls.outside = nil
end)

--- Starts the project's daemon unasked, so it says nothing where toolgist is not installed.
function M.watch()
  local root = daemons.current_root()
  local is_project = root ~= vim.uv.os_homedir() and root ~= vim.fs.dirname(root)
  if config.options.follow and is_project and vim.fn.executable(config.options.cmd[1]) == 1 then
    daemons.get(root)
  end
end

return M
