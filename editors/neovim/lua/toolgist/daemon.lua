--- One daemon for each project: started with the editor or on first use, and again when it dies.
local buffers = require("toolgist.buffers")
local config = require("toolgist.config")
local windows = require("toolgist.windows")

local M = {}

local MAX_RESTARTS = 3
local RESTART_WINDOW_SECONDS = 180

--- What to do with each message that the daemon sends of its own accord.
M.handlers = { ["workspace/applyEdit"] = buffers.apply_edit }
M.handlers["textDocument/publishDiagnostics"] = function(problem, params, context)
  windows.when_not_typing(vim.uri_to_bufnr(params.uri), params.uri, function()
    if vim.lsp.get_client_by_id(context.client_id) then
      vim.lsp.handlers[context.method](problem, params, context)
    end
  end)
end
--- Each is called with a daemon that has ended.
M.on_exit = {}

--- @class toolgist.Daemon
--- @field root string
--- @field client? vim.lsp.Client Once it has initialized.
--- @field legend? lsp.SemanticTokensLegend
--- @field id? integer
--- @field pending table<table, true> The requests that have had no answer.
--- @field stopped? boolean
local Daemon = {}
Daemon.__index = Daemon

--- @type table<string, toolgist.Daemon>
M.by_root = {}
local deaths = {}

function M.warn(message)
  vim.notify("toolgist: " .. message, vim.log.levels.WARN)
end

--- `on_reply` gets the result, or nil and why there is none, exactly once.
function Daemon:request(method, params, on_reply)
  local request = { method = method, params = params, on_reply = on_reply }
  self.pending[request] = true
  if self.client then
    self:_send(request)
  end
  return request
end

function Daemon:cancel(request)
  if request.id and self.pending[request] then
    self.client:cancel_request(request.id)
  else
    self:_settle(request, nil, "cancelled")
  end
end

function Daemon:stop()
  self.stopped, M.by_root[self.root] = true, nil
  local client = vim.lsp.get_client_by_id(self.id)
  if client then
    client:stop()
  end
end

--- Neovim decodes JSON's null as `vim.NIL`, which is truthy.
function M.without_nulls(value)
  if type(value) == "table" then
    for key, item in pairs(value) do
      value[key] = M.without_nulls(item)
    end
  end
  if value == vim.NIL then
    return nil
  end
  return value
end

function Daemon:_send(request)
  local _, id = self.client:request(request.method, request.params, function(err, result)
    self:_settle(request, M.without_nulls(result), err and err.message)
  end)
  request.id = id
end

function Daemon:_settle(request, result, problem)
  if self.pending[request] then
    self.pending[request] = nil
    request.on_reply(result, problem)
  end
end

--- Each failing line shows its own failure, whatever the person chose for other diagnostics.
local function show_problems_inline(client)
  local function format(diagnostic)
    return (diagnostic.message:gsub("^[^%s:]+::", "")) -- The file of a test is in view.
  end
  vim.diagnostic.config({
    virtual_lines = { severity = vim.diagnostic.severity.ERROR, format = format },
    virtual_text = { severity = vim.diagnostic.severity.WARN, format = format },
  }, vim.lsp.diagnostic.get_namespace(client.id))
end

function Daemon:_initialized(client)
  show_problems_inline(client)
  self.legend = vim.tbl_get(client.server_capabilities, "semanticTokensProvider", "legend")
  -- These are for the panel, which asks for them itself. Left on offer in file buffers, they would
  -- take 'tagfunc' and compete with the language's own server.
  for _, feature in ipairs({
    "definition",
    "documentLink",
    "documentSymbol",
    "foldingRange",
    "semanticTokens",
  }) do
    client.server_capabilities[feature .. "Provider"] = nil
  end
  vim.schedule(function()
    buffers.attach_all(client)
    self.client = client
    for request in pairs(self.pending) do
      self:_send(request)
    end
  end)
end

function Daemon:_exited()
  if M.by_root[self.root] == self then
    M.by_root[self.root] = nil
  end
  vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(self.id))
  local problem = self.client and "the daemon stopped"
    or "the daemon did not start; see :checkhealth toolgist"
  for request in pairs(self.pending) do
    self:_settle(request, nil, problem)
  end
  for _, listener in ipairs(M.on_exit) do
    listener(self)
  end
  if self.stopped or not self.client then
    return
  end
  deaths[#deaths + 1] = os.time()
  if os.time() - (deaths[#deaths - MAX_RESTARTS] or 0) > RESTART_WINDOW_SECONDS then
    M.get(self.root)
  else
    M.warn("the daemon keeps dying, and now waits for your next command; see :checkhealth toolgist")
  end
end

local function settings()
  return next(config.options.settings) and config.options.settings or vim.empty_dict()
end

local function start(root)
  local daemon = setmetatable({ root = root, pending = {} }, Daemon)
  daemon.id = vim.lsp.start({
    name = "toolgist",
    cmd = config.options.cmd,
    root_dir = root,
    init_options = settings(),
    handlers = M.handlers,
    -- What most servers use, since plugins complain of a buffer whose clients differ.
    capabilities = { general = { positionEncodings = { "utf-16" } } },
    on_init = function(client)
      daemon:_initialized(client)
    end,
    on_exit = vim.schedule_wrap(function()
      if vim.v.exiting == vim.NIL then
        daemon:_exited()
      end
    end),
  }, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
  return daemon.id and daemon
end

function M.current_root()
  local cwd = vim.fn.getcwd()
  return vim.fs.root(cwd, ".git") or cwd
end

--- The project's daemon; nil, with a message, if it cannot be started.
--- @return toolgist.Daemon?
function M.get(root)
  root = root or M.current_root()
  if not M.by_root[root] then
    local program = config.options.cmd[1]
    if vim.fn.executable(program) == 0 then
      local advice = "run `pipx install .` in a clone of toolgist, or see :help toolgist-install"
      return M.warn(("cannot find `%s`; %s"):format(program, advice))
    end
    M.by_root[root] = start(root)
  end
  return M.by_root[root]
end

--- For requests whose failure only needs showing.
function M.ask(method, params, on_result, root)
  local daemon = M.get(root)
  if daemon then
    daemon:request(method, params, function(result, problem)
      if problem then
        return M.warn(problem)
      end
      on_result(result)
    end)
  end
end

function M.send_settings()
  for _, daemon in pairs(M.by_root) do
    if daemon.client then
      daemon.client:notify("workspace/didChangeConfiguration", { settings = settings() })
    end
  end
end

return M
