-- The screen stays at 80 by 24: resizing it under `-l` corrupts Neovim's heap.
local plugin, wanted = unpack(arg)
vim.opt.runtimepath:prepend(plugin)
vim.cmd.runtime("plugin/toolgist.lua")
vim.cmd.doautocmd("VimEnter")
vim.o.statusline = "%t %{v:lua.require'toolgist'.status()}"

local PATIENCE_MS = 60000
local GATED = "echo one; until [ -e gate ]; do sleep .02; done; echo two; sleep 60"

local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

local function screen()
  vim.cmd("redraw!")
  local rows = {}
  for row = 1, vim.o.lines do
    for column = 1, vim.o.columns do
      rows[row] = (rows[row] or "") .. vim.fn.screenstring(row, column)
    end
  end
  return table.concat(rows, "\n")
end

local function wait_for(condition)
  if not vim.wait(PATIENCE_MS, condition, 20) then
    error(
      ("the condition never came true\n%s\n%s"):format(screen(), table.concat(messages, "\n")),
      2
    )
  end
end

local function see(text)
  wait_for(function()
    return screen():find(text, 1, true) ~= nil
  end)
end

local function same(actual, expected)
  assert(
    vim.deep_equal(actual, expected),
    ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual))
  )
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mx", false)
end

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

local function execute(tool, arguments)
  local result
  require("toolgist").execute(tool, arguments, function(given)
    result = given
  end)
  wait_for(function()
    return result ~= nil
  end)
  return result
end

local function groups_at(pattern)
  local row, column = unpack(vim.fn.searchpos(pattern, "nw"))
  return vim.tbl_map(function(mark)
    return mark.opts.hl_group
  end, vim.inspect_pos(0, row - 1, column - 1).extmarks)
end

local function agent(command)
  return vim.system({ "toolgist", "run", "--", command })
end

local scenarios = {}

function scenarios.a_failing_suite_leads_from_its_summary_through_the_panel_to_the_source()
  vim.cmd.edit("notes.txt")
  vim.cmd("Toolgist run pytest -v --color=yes")
  see("│ ✗ pytest -v --color=yes — 1 failed, 60 passed")
  assert(not screen():find("Command failed"), screen())
  see("tokens saved")
  local entry = vim.fn.getqflist()[1]
  same(
    { vim.fs.basename(vim.fn.bufname(entry.bufnr)), entry.lnum, entry.type },
    { "test_shop.py", 10, "E" }
  )

  vim.cmd("Toolgist open")
  see("lines that the model did not get")
  wait_for(function()
    return vim.fn.getline("."):find("_ test_total _") ~= nil
  end)
  assert(vim.fn.foldclosed(vim.fn.search("test_counts\\[30", "nw")) > 0, "passing tests are folded")
  same(vim.fn.foldclosed(vim.fn.search("^E  ", "nw")), -1)
  wait_for(function()
    return vim.list_contains(groups_at("PASSED"), "ToolgistGreen")
      and vim.list_contains(groups_at("^test_shop.py:10"), "ToolgistLink")
  end)

  vim.fn.search("^test_shop.py:10")
  press("<CR>")
  wait_for(function()
    return vim.fn.expand("%:t") == "test_shop.py"
  end)
  same(vim.api.nvim_win_get_cursor(0), { 10, 4 })
  wait_for(function()
    local mark = vim.api.nvim_buf_get_extmarks(
      0,
      vim.api.nvim_create_namespace("toolgist.inline"),
      0,
      -1,
      {}
    )[1]
    return mark and mark[2] == 9 and #vim.diagnostic.get(0) == 1
  end)
  see("— 1 failed, 60 passed")

  vim.cmd("10s/5/4/ | Toolgist rerun") -- It saves first.
  see("│ ✓ pytest -v --color=yes — 61 passed")
  wait_for(function()
    return #vim.diagnostic.get(0) == 0
  end)
  same(vim.fn.getqflist(), {})
  vim.cmd("Toolgist model")
  see("[What the model saw of")
end

function scenarios.a_running_command_is_followed_and_can_be_cancelled()
  vim.cmd("Toolgist run " .. GATED)
  see("│   one")
  see("toolgist: 1 running, 1 line")
  vim.cmd("Toolgist open")
  wait_for(function()
    return vim.deep_equal(lines(), { "one" })
  end)
  vim.fn.writefile({}, "gate")
  wait_for(function()
    return vim.deep_equal(lines(), { "one", "two" })
  end)
  same(vim.fn.line("."), 2)
  vim.cmd("Toolgist cancel")
  wait_for(function()
    return require("toolgist").status():find("running") == nil
  end)
  vim.cmd("close | Toolgist run sleep 60")
  see("1 running")
  vim.cmd("Toolgist cancel")
  see("│ ✗ sleep 60 — cancelled")
end

function scenarios.a_large_output_opens_further_ranges()
  local result = execute("bash", { command = "seq 1000000" })
  vim.cmd("Toolgist open " .. result.id)
  wait_for(function()
    return vim.fn.search("^\\[toolgist: open", "n") > 0
  end)
  local first = vim.fn.getline(vim.fn.search("^\\[toolgist: open")):match("lines (%d+)")
  press("<CR>")
  wait_for(function()
    return vim.fn.getline(1) == first
  end)
end

function scenarios.lines_and_searches_reach_all_of_a_large_output()
  local result = execute("bash", { command = "seq 1000000 | sed 's/^\\([37]\\)00001$/& Mark(é/'" })
  vim.cmd.edit("notes.txt")
  vim.cmd("Toolgist open " .. result.id)
  see("      1 1")
  local panel = vim.fn.win_getid()
  for _, step in ipairs({
    { "500000G", "500000" },
    { ":600000<CR>", "600000" },
    { "/mark(é<CR>", "700001 Mark(é" },
    { "n", "300001 Mark(é" },
    { "N", "700001 Mark(é" },
    { "G", "1000000" },
  }) do
    vim.api.nvim_feedkeys(vim.keycode(step[1]), "mtx", false)
    wait_for(function()
      return vim.fn.getline(".") == step[2] and vim.fn.foldclosed(".") == -1
    end)
    see(step[2]:match("%d+") .. " " .. step[2])
    same({ vim.fn.win_getid(), #vim.api.nvim_list_wins() }, { panel, 2 })
  end
  press("/zebra<CR>")
  wait_for(function()
    return messages[1] == "toolgist: the output does not have `zebra`"
  end)
end

function scenarios.an_agents_run_shows_at_its_failing_line_until_any_run_passes()
  vim.cmd.edit("test_shop.py")
  wait_for(function() -- No command of the editor's starts the daemon.
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1
  end)
  agent("echo one; until [ -e gate ]; do sleep .02; done; pytest")
  see("│   one")
  see("toolgist: 1 running, 1 line")
  vim.cmd("Toolgist cancel")
  assert(messages[1]:find("stop it where it was started"), messages[1])
  vim.fn.writefile({}, "gate")
  see("… — 1 failed, 60 passed [run]")
  see("test_total: AssertionError")
  wait_for(function()
    return screen():find("passed %[run%] *\n[^\n]*== 5 *\n[^\n]*test_total: ") ~= nil
  end)
  same(
    { vim.fn.expand("%"), vim.fn.line("."), #vim.api.nvim_list_wins() },
    { "test_shop.py", 1, 1 }
  )
  same(vim.fn.getqflist(), {})

  local function failing_rows()
    return vim.tbl_map(function(diagnostic)
      return diagnostic.lnum
    end, vim.diagnostic.get(0))
  end
  local function await_rows(rows)
    wait_for(function()
      return vim.deep_equal(failing_rows(), rows)
    end)
  end
  local first_daemon = vim.lsp.get_clients()[1].id
  vim.cmd("Toolgist restart")
  wait_for(function()
    return not vim.lsp.get_client_by_id(first_daemon)
  end)
  await_rows({ 9 })
  vim.api.nvim_buf_set_lines(0, 0, 0, false, { "# moved" })
  await_rows({ 10 })
  agent("pytest -q -k counts")
  see("│ ✓ pytest -q -k counts — 60 passed")
  same(failing_rows(), { 10 })
  vim.cmd("11s/5/4/ | silent write")
  agent("pytest -q")
  see("│ ✓ pytest -q — 61 passed")
  see("[run]")
  await_rows({})

  agent("echo 'test_shop.py:2:1: error: no'; exit 1")
  await_rows({ 1 })
  vim.cmd("Toolgist clear")
  await_rows({})
  vim.cmd("Toolgist open")
  wait_for(function()
    return vim.deep_equal(lines(), { "test_shop.py:2:1: error: no" })
  end)
  agent("echo later")
  see("│ ✓ echo later")
  same(lines(), { "test_shop.py:2:1: error: no" })
  vim.cmd("Toolgist model")
  see("[What the model saw of")
  assert(vim.fn.search("error: no", "nw") > 0, screen())
  vim.cmd("Toolgist open")
  wait_for(function()
    return vim.deep_equal(lines(), { "later" })
  end)
end

--- In a second Neovim, since a script cannot stay in Insert mode.
function scenarios.an_agents_run_is_listed_and_leaves_the_typing_alone()
  local words = { vim.v.progpath, "--clean", "--embed", "--headless", "-n" }
  vim.list_extend(words, { "--cmd", "set rtp^=" .. vim.fn.fnameescape(plugin), "notes.txt" })
  local typist = vim.fn.jobstart(words, { rpc = true })
  local function await(expression)
    wait_for(function()
      return vim.rpcrequest(typist, "nvim_eval", expression) == 1
    end)
  end
  vim.rpcrequest(typist, "nvim_command", "Toolgist run echo ready")
  await("v:lua.require'toolgist.calls'.status() !~ 'running'")
  vim.rpcrequest(typist, "nvim_input", ":Toolgist open<CR><C-w>pA12")
  await("getline(1) == 'first12'")

  local running = agent("sleep 1; seq 99; until [ -e gate ]; do sleep .02; done")
  await("getbufline(winbufnr(2), '$') == ['99'] && line('.', win_getid(2)) == 99")
  vim.rpcrequest(typist, "nvim_input", "34")
  see("│   99")
  running:kill("sigkill")
  see("— interrupted [run]")
  await("v:lua.require'toolgist.calls'.status() !~ 'running'")
  vim.rpcrequest(typist, "nvim_input", "56")
  await("getline(1) == 'first123456' && mode() == 'i'")
  vim.fn.jobstop(typist)

  vim.ui.select = function(entries, options)
    vim.notify(options.format_item(entries[1]))
  end
  vim.cmd("Toolgist results")
  wait_for(function()
    return (messages[1] or ""):find("interrupted %[run%] %([1-9][%d.]* s%)$") ~= nil
  end)
end

function scenarios.a_failure_above_the_line_being_typed_waits_for_the_end_of_insert_mode()
  local words = { vim.v.progpath, "--clean", "--embed", "--headless", "-n" }
  vim.list_extend(words, { "--cmd", "set rtp^=" .. vim.fn.fnameescape(plugin), "notes.txt" })
  local typist = vim.fn.jobstart(words, { rpc = true })
  local function await(expression)
    wait_for(function()
      return vim.rpcrequest(typist, "nvim_eval", expression) == 1
    end)
  end
  await("luaeval('#vim.lsp.get_clients({ bufnr = 0 })') == 1")
  vim.rpcrequest(typist, "nvim_input", "GA12")
  await("getline(2) == 'second12' && winline() == 2")
  agent("echo 'notes.txt:1:1: error: above'; exit 1"):wait()
  agent("until [ -e gate ]; do sleep .02; done")
  await("v:lua.require'toolgist'.status() =~ 'running'") -- So the failure has come too.
  await("execute('redraw') == '' && winline() == 2")
  vim.rpcrequest(typist, "nvim_input", "<Esc>")
  await("luaeval('#vim.diagnostic.get(0)') == 1 && execute('redraw') == '' && winline() > 2")
  vim.fn.writefile({}, "gate")
  vim.fn.jobstop(typist)
end

function scenarios.a_call_that_is_running_is_not_repeated()
  vim.cmd("Toolgist run " .. GATED)
  vim.cmd("Toolgist rerun")
  same(messages, { "toolgist: it is still running; :Toolgist cancel stops it" })
  see("toolgist: 1 running, 1 line")
end

function scenarios.an_agents_run_is_not_shown_as_running_once_the_daemon_is_gone()
  vim.cmd.edit("notes.txt")
  local daemon = execute("bash", { command = "echo $PPID" }).llmContent:match("%d+")
  local running = agent(GATED)
  see("│   one")
  require("toolgist").setup({ cmd = { "false" } }) -- So that no other takes its place.
  vim.uv.kill(tonumber(daemon), "sigkill")
  wait_for(function()
    return not screen():find("│   one") and not screen():find("running")
  end)
  running:kill("sigterm")
end

function scenarios.a_loss_shows_as_a_loss()
  local stats = { total = { savedTokens = -1500 } }
  require("toolgist.calls").count_savings({
    request = function(_, _, _, on_reply)
      on_reply(stats)
    end,
  })
  same(require("toolgist").status(), "toolgist: 1.5k tokens lost")
end

function scenarios.output_is_only_ever_text()
  vim.o.modeline = true
  vim.fn.writefile({ "vim: set tabstop=3:", "%{execute('let g:ran=1')}" }, "odd.txt")
  execute("bash", { command = "cat odd.txt" })
  vim.cmd("Toolgist open")
  wait_for(function()
    return #lines() == 2
  end)
  vim.cmd("doautocmd BufRead")
  see("│   %{execute(")
  same({ vim.bo.tabstop, vim.bo.modifiable, vim.g.ran }, { 8, false })
end

function scenarios.file_buffers_are_shared_without_taking_over_their_features()
  vim.cmd.edit("notes.txt")
  vim.api.nvim_buf_set_lines(0, 1, 2, false, { "é😀 unsaved" })
  assert(execute("file_read", { path = "notes.txt" }).llmContent:find("é😀 unsaved"))
  same({ #vim.lsp.get_clients({ bufnr = 0 }), vim.bo.tagfunc }, { 1, "" })
  same(vim.lsp.get_clients({ bufnr = 0, method = "textDocument/definition" }), {})

  for _, edit in ipairs({ { "unsaved", "edited" }, { "edited", "again" } }) do
    press("i<C-g>u<Esc>")
    same(
      execute("file_edit", { path = "notes.txt", old_string = edit[1], new_string = edit[2] }).status,
      "ok"
    )
    same(lines(), { "first", "é😀 " .. edit[2] })
    same({ vim.fn.readfile("notes.txt"), vim.bo.modified }, { lines(), false })
  end
  press("u")
  same(lines(), { "first", "é😀 edited" })
end

function scenarios.a_search_and_a_selection_have_results_too()
  vim.cmd.edit("notes.txt")
  vim.cmd("2Toolgist summarize")
  see("│   second")
  vim.cmd("Toolgist run wc -l %:t")
  see("│   2 notes.txt")
  vim.cmd("Toolgist run echo 'absent.c:1:1: error: in no file'; exit 1")
  see("— 1 error")
  vim.cmd("Toolgist grep len(")
  see("│ ✓ grep len( — Found 1 match")
  vim.cmd("Toolgist grep zebra")
  see("│ ✓ grep zebra — Found 0 matches")
  vim.cmd("set ignorecase smartcase | Toolgist grep Second")
  see("│ ✓ grep Second — Found 0 matches")
  vim.cmd("set nosmartcase | Toolgist grep Second")
  see("│ ✓ grep Second — Found 1 match")
  vim.cmd("Toolgist grep def test_")
  see("│ ✓ grep def test_")
  vim.cmd("Toolgist quickfix")
  wait_for(function()
    return vim.bo.buftype == "quickfix"
  end)
  same(
    vim.tbl_map(function(entry)
      return entry.lnum
    end, vim.fn.getqflist()),
    { 5, 9 }
  )
  vim.ui.select = function(entries, _, choose)
    choose(entries[#entries])
  end
  vim.cmd("Toolgist results")
  wait_for(function()
    return vim.deep_equal(lines(), { "second" })
  end)
  vim.cmd("cclose | Toolgist run echo from the panel")
  see("│   from the panel")
  same(vim.fn.getcompletion("Toolgist mode b", "cmdline"), { "brief" })
end

function scenarios.a_daemon_that_dies_is_started_again()
  vim.cmd.edit("notes.txt")
  vim.cmd("Toolgist run kill -9 $PPID")
  see("— the daemon stopped")
  wait_for(function()
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    return client and client.id > 1
  end)
  vim.cmd("Toolgist run echo back")
  see("│   back")
  vim.cmd("checkhealth toolgist")
  see("is serving")
end

function scenarios.a_missing_or_broken_daemon_is_explained()
  require("toolgist").setup({ cmd = { "./no-toolgist" } })
  vim.cmd("Toolgist run true")
  assert(messages[1]:find("cannot find `./no-toolgist`; run `pipx install .`", 1, true))
  require("toolgist").setup({ cmd = { "false" } })
  vim.cmd("Toolgist run true")
  see("— the daemon did not start")
end

function scenarios.the_help_file_has_every_command()
  local help = table.concat(vim.fn.readfile(plugin .. "/doc/toolgist.txt"), "\n")
  for _, name in ipairs(vim.fn.getcompletion("Toolgist ", "cmdline")) do
    assert(help:find("*:Toolgist-" .. name .. "*", 1, true), name)
  end
end

scenarios[wanted]()
same(vim.v.errmsg, "")
print("passed " .. wanted)
