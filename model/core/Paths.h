#pragma once

#include <QString>

// Paths as the system means them. Qt's own functions change bytes that are not UTF-8, take a leading colon
// for a resource, and drop `..` with the name before it, even where that is a link.
namespace tensorscope {

/// `ssh://me@host:22` of `ssh://me@host:22/runs`, and likewise for `s3`, `http` and `https`. Empty for a
/// local path. To the functions here it is a part of the root, and they never connect to it.
QString originOf(const QString& path);
bool isRemotePath(const QString& path);
/// Whether it begins with `/`, or with an origin.
bool isAbsolutePath(const QString& path);
/// What the user means by a path: `host:runs` is `ssh://host/~/runs`, unless that names something here.
QString meantPath(const QString& typed);

/// `a/b` and `c.pt` of `a/b/c.pt`.
QString folderOf(const QString& path);
QString fileNameOf(const QString& path);
/// `folder/name`. A folder of `.` adds nothing.
QString childPath(const QString& folder, const QString& name);
/// Whether `path` is `folder` or lies under it. Both are absolute, or relative to the same folder, `.`.
bool isAtOrUnder(const QString& path, const QString& folder);

/// Without `.` and `..`, and with its links as they are spelled. Only a `..` has it ask the file system.
QString absolutePath(const QString& path);
/// Of an absolute path, with every link resolved, as far as it exists.
QString realPath(const QString& path);
bool pathExists(const QString& path);
/// As QDir::cleanPath, for paths that files give, whose links cannot be known.
QString cleanPath(const QString& path);

/// File names are UTF-8 in every locale. A byte that is not valid UTF-8 becomes a lone surrogate, and back.
QString pathFromSystem(const QByteArray& bytes);
QByteArray pathToSystem(const QString& path);

} // namespace tensorscope
