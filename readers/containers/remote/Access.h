#pragma once

#include <QStringList>

// Which servers this process may connect to: only those that the user has named, or has agreed to. So no path
// in a data file or in someone else's workspace can start a connection.
namespace tensorscope::remote {

/// Call it on each path that the user gives, before the path is kept or shown. It gives the path without a
/// URL's query, which may be a signature and is from then on known only here. Throws for a password in it.
QString admit(const QString& typed);

bool isAdmittedOrigin(const QString& origin);
/// Whether the user named this very path.
bool isAdmittedPath(const QString& path);
/// That which came with this very path.
QString queryOf(const QString& path);

/// Ends the pause that follows a lost connection or a failed login.
void retryNow();
/// Grows with each retryNow().
int retryCount();

/// Has ssh put its questions through this program in place of the terminal, with `variables` (`NAME=value`).
void askThrough(const QString& program, const QStringList& variables);
QStringList askingVariables();

} // namespace tensorscope::remote
