@echo off
where /q py
if errorlevel 1 (python "%~dp0setup" %*) else (py -3 "%~dp0setup" %*)
exit /b %errorlevel%
