--- The editor's own tool calls, from their start to their result.
local config = require("toolgist.config")
local daemons = require("toolgist.daemon")
local inline = require("toolgist.inline")
local panel = require("toolgist.panel")
local quickfix = require("toolgist.quickfix")

local M = {}

--- The latest call, or the result picked from the list.
--- @type { root: string, id?: string, uri?: string }?
M.current = nil
--- The entry of the other process's command that is on show.
M.outside = nil
local last_execution
local running = {} -- By toolCallId.
local saved_tokens

function M.count_savings(daemon)
  daemon:request("getStats", vim.empty_dict(), function(stats)
    if stats then
      saved_tokens = stats.total.savedTokens
      vim.cmd("redrawstatus!")
    end
  end)
end

local function show(call, fields)
  local entry = { title = call.title, headline = "", inline = "", tail = "" }
  call.view:show(vim.tbl_extend("force", entry, fields))
end

local function title_of(params)
  local arguments = params.arguments or {}
  local subject = arguments.pattern or arguments.path
  local title = arguments.command or (subject and params.tool .. " " .. tostring(subject))
  return (tostring(title or params.output and "summarize" or params.tool):gsub("%s*\n%s*", " "))
end

local function finish(call, result)
  running[result.toolCallId] = nil
  vim.cmd("silent! checktime")
  show(call, { status = result.status, headline = result.message.content, inline = result.inline })
  call.view:show_findings(result.metadata.findings)
  if config.options.quickfix then
    quickfix.set_findings(result)
  end
  if call == M.current then
    panel.follow(result.uri, call.root)
  end
  M.count_savings(call.daemon)
  vim.api.nvim_exec_autocmds(
    "User",
    { pattern = "ToolgistResult", data = result, modeline = false }
  )
end

local function abandon(call_id, problem)
  show(running[call_id], { status = "failed", headline = problem })
  running[call_id] = nil
  vim.cmd("redrawstatus!")
end

-- A background command has had its reply, so nothing else would end it.
table.insert(daemons.on_exit, function(daemon)
  for call_id, call in pairs(running) do
    if call.daemon == daemon then
      abandon(call_id, "the daemon stopped")
    end
  end
end)

daemons.handlers.toolProgress = function(_, progress)
  local call = running[progress.toolCallId]
  if call then
    if call == M.current and not call.uri then
      panel.follow(progress.uri, call.root)
    end
    call.id, call.uri, call.lines = progress.id, progress.uri, progress.lines
    show(call, { status = "running", tail = progress.tail })
    vim.cmd("redrawstatus!")
  end
end

daemons.handlers.toolFinished = function(_, result)
  if running[result.toolCallId] then
    finish(running[result.toolCallId], daemons.without_nulls(result))
  end
end

--- @param method "executeTool" | "formatResult"
function M.start(method, params, on_result, root)
  local daemon = daemons.get(root)
  if not daemon then
    return
  end
  local call_id = ("nvim_%x"):format(vim.uv.hrtime())
  local call = { daemon = daemon, root = daemon.root, lines = 0, title = title_of(params) }
  call.view = inline.new()
  show(call, { status = "running" })
  running[call_id], M.current = call, call
  if method == "executeTool" then
    last_execution = { params = params, root = daemon.root, call_id = call_id }
  end
  params = vim.tbl_extend("force", params, { toolCallId = call_id })
  call.request = daemon:request(method, params, function(result, problem)
    if not result then
      abandon(call_id, problem)
    else
      call.id, call.uri = result.id, result.uri
      -- A page of a running command's output has that command's status.
      call.is_background = result.status == "running" and params.tool ~= "read_output"
      if not call.is_background then
        finish(call, result)
      end
    end
    if on_result then
      on_result(result, problem)
    end
  end)
  vim.cmd("redrawstatus!")
end

--- Commands read the disk, and their failures would otherwise be marked on the wrong lines.
function M.save_project(root)
  for _, info in ipairs(vim.fn.getbufinfo({ bufmodified = 1, bufloaded = 1 })) do
    local is_file = vim.bo[info.bufnr].buftype == "" and info.name ~= ""
    if config.options.save and is_file and vim.fs.relpath(root, info.name) then
      vim.api.nvim_buf_call(info.bufnr, function()
        if not pcall(vim.cmd, "silent update") then
          daemons.warn(("could not save %s first"):format(vim.fn.expand("%:.")))
        end
      end)
    end
  end
end

function M.rerun()
  if not last_execution then
    return daemons.warn("nothing has been run yet")
  end
  if running[last_execution.call_id] then
    return daemons.warn("it is still running; :Toolgist cancel stops it")
  end
  if last_execution.params.tool == "bash" then
    M.save_project(last_execution.root)
  end
  M.start("executeTool", last_execution.params, nil, last_execution.root)
end

function M.cancel()
  if not next(running) then
    local entry = M.outside and M.outside.status == "running" and M.outside
    return daemons.warn(
      entry and ("another process runs `%s`; stop it where it was started"):format(entry.title)
        or "nothing is running"
    )
  end
  for _, call in pairs(running) do
    if call.is_background then
      daemons.ask(
        "executeTool",
        { tool = "bash_stop", arguments = { id = call.id } },
        function() end,
        call.root
      )
    else
      call.daemon:cancel(call.request)
    end
  end
end

function M.status()
  local count, lines = 0, 0
  for _, call in pairs(running) do
    count, lines = count + 1, lines + call.lines
  end
  if M.outside and M.outside.status == "running" then
    count, lines = count + 1, lines + M.outside.lines
  end
  if count > 0 then
    return ("toolgist: %d running, %d line%s"):format(count, lines, lines == 1 and "" or "s")
  elseif not saved_tokens or saved_tokens == 0 then
    return ""
  end
  local amount = math.abs(saved_tokens)
  local figure = amount < 1e3 and tostring(amount)
    or amount < 1e6 and ("%.1fk"):format(amount / 1e3)
    or ("%.1fM"):format(amount / 1e6)
  return ("toolgist: %s tokens %s"):format(figure, saved_tokens > 0 and "saved" or "lost")
end

return M
