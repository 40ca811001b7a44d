//! A SOCKS 5 proxy on 127.0.0.1, which leads only to the stand-in services.

use crate::services::Services;
use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Socks {
    pub address: SocketAddr,
    connections: Arc<AtomicUsize>,
}

fn take(mut stream: &TcpStream, count: u8) -> Vec<u8> {
    let mut bytes = vec![0; count.into()];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

fn relay(mut client: &TcpStream, origin: SocketAddr, connections: &AtomicUsize) {
    let methods = take(client, take(client, 2)[1]);
    assert!(methods.contains(&0), "it needs no password");
    client.write_all(&[5, 0]).unwrap();
    match take(client, 4)[..] {
        [5, 1, 0, 1] => assert_eq!(take(client, 4), [127, 0, 0, 1]),
        [5, 1, 0, 3] => assert_eq!(take(client, take(client, 1)[0]), b"127.0.0.1"),
        ref other => panic!("{other:?} asks for no connection"),
    }
    assert_eq!(take(client, 2), origin.port().to_be_bytes());
    connections.fetch_add(1, Relaxed);
    let server = &TcpStream::connect(origin).unwrap();
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    std::thread::scope(|scope| {
        for (mut from, mut to) in [(client, server), (server, client)] {
            scope.spawn(move || io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write)));
        }
    });
}

impl Socks {
    pub fn start(origin: &Services) -> Socks {
        let (listener, connections) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::default());
        let socks = Socks { address: listener.local_addr().unwrap(), connections: Arc::clone(&connections) };
        let origin = origin.address.trim_start_matches("http://").parse().unwrap();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let connections = connections.clone();
                std::thread::spawn(move || relay(&client, origin, &connections));
            }
        });
        socks
    }

    pub fn connections(&self) -> usize {
        self.connections.load(Relaxed)
    }
}
