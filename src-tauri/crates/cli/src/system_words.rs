//! The system's own errors, which Rust gives in English whatever the locale.

use std::io::{Error, ErrorKind};

/// Translates the common ones in a message. Each keeps its number, to search by.
pub fn in_chinese(message: &str) -> String {
    let codes = message.split("(os error ").skip(1).filter_map(|rest| rest.split_once(')')?.0.parse().ok());
    codes.fold(message.into(), |message: String, code| {
        let error = Error::from_raw_os_error(code);
        let words = match error.kind() {
            ErrorKind::NotFound => "文件或文件夹不存在",
            ErrorKind::PermissionDenied => "没有权限",
            ErrorKind::AlreadyExists => "已有同名的文件",
            ErrorKind::IsADirectory => "这是一个文件夹",
            ErrorKind::NotADirectory => "路径中有一段不是文件夹",
            ErrorKind::ReadOnlyFilesystem => "文件系统是只读的",
            ErrorKind::StorageFull => "磁盘已满",
            ErrorKind::AddrInUse => "端口已被占用",
            ErrorKind::AddrNotAvailable => "本机没有这个地址",
            ErrorKind::ConnectionRefused => "连接被拒绝",
            ErrorKind::ConnectionReset => "连接被重置",
            ErrorKind::TimedOut => "连接超时",
            ErrorKind::NetworkUnreachable | ErrorKind::HostUnreachable => "网络不可达",
            _ => return message,
        };
        message.replace(&error.to_string(), &format!("{words}（系统错误 {code}）"))
    })
}
