@echo off
where /q py
if errorlevel 1 (python "%~dp0test" %*) else (py -3 "%~dp0test" %*)
exit /b %errorlevel%
