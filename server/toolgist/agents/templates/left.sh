#!@BASH@ -p
# Left by `toolgist uninstall @NAME@` for the sessions that were running. It only runs its argument.

toolgist_is_present() { false; }
